"""Time from publishing a summary, and from an embargo's end, to a receiver on loopback.

    python -m benchmarks.webhooks

It starts a real `beat` in a scratch data folder. All other webhooks lead to a receiver that hangs.
"""

import statistics
import tempfile
from pathlib import Path

from tests.installation import Installation

_MEASURE = """
import time
from datetime import timedelta
from django.contrib.auth.models import User
from django.utils import timezone
from editorapp.articles.holds import set_embargo
from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Article
from editorapp.delivery.webhooks import subscriptions
from editorapp.delivery.webhooks.models import MAX_WEBHOOKS, Webhook
from editorapp.desk import claims
from editorapp.drafting.models import Slot
from tests.editorapp.work import finish
from tests.servers import wait_for
from tests.sources.steps import answer, serving

Slot.objects.filter(limit=54).delete()
editor, arrivals = User.objects.create(username="editor"), []
with serving() as server:
    server.routes["/hangs"] = lambda request: server.closing.wait()
    server.routes["/sound"] = lambda request: (arrivals.append(time.time()), answer()(request))
    for number, path in enumerate(["hangs"] * (MAX_WEBHOOKS - 1) + ["sound"]):
        url = f"{server.url}/{path}"
        subscriptions.add(Webhook(name=str(number), url=url, allows_private=True))
    for number in range(40):
        receive([Incoming("地震", f"地震があった。{number}", str(number))])
        article = Article.objects.get(key=str(number))
        claim = claims.switch_to(editor, article)
        start = timezone.now()
        if number >= 30:
            start += timedelta(seconds=1.5)
            set_embargo(article, start, may_shorten=True)
        finish(claim, "地震")
        wait_for(lambda: len(arrivals) > number)
        print(arrivals[number] - start.timestamp())
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder))
        try:
            installation.manage("migrate").check_returncode()
            installation.spawn("beat")
            installation.worker_pid("import")
            times = [float(line) for line in installation.shell(_MEASURE).split()]
        finally:
            installation.stop()
    for label, seconds in (("Published", times[:30]), ("Embargo ended", times[30:])):
        print(f"{label}: median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
