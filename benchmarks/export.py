"""Time and memory of a study's download, at two sizes. The edits are made up.

python -m benchmarks.export
"""

import os
import resource
import subprocess
import sys
import time
from datetime import timedelta
from random import Random
from tempfile import TemporaryDirectory
from uuid import uuid4

import django

_EDITORS, _EVENTS_PER_EDIT = 50, 10


def fill(articles: int) -> None:
    from django.core.management import call_command
    from django.db import transaction
    from django.utils import timezone

    from editorapp.desk.models import RATINGS, Claim, Edit, Event, Page
    from editorapp.studies.models import Trial
    from tests.studies import steps

    call_command("migrate", verbosity=0)
    random, now = Random(0), timezone.now()
    for participant in steps.start(steps.plan(editors=_EDITORS, articles=articles)):
        with transaction.atomic():
            for trial in participant.trials.select_related("revision"):
                claim = Claim.objects.create(
                    article_id=trial.revision.article_id,
                    revision=trial.revision,
                    editor_id=participant.user_id,
                    state=Claim.State.DONE,
                    purpose="study",
                    expires_at=now,
                    submitted_at=now + timedelta(seconds=20),
                )
                edit = claim.edits.create(
                    slot_id=trial.slot_id,
                    draft_id=trial.draft_id,
                    purpose="study",
                    state=Edit.State.SUBMITTED,
                    text=f"市議会が開会、議案{random.randrange(10**6)}件",
                    edit_seconds=random.lognormvariate(3, 0.4),
                    **{name: random.randint(1, 5) for name in RATINGS},
                )
                page = Page.objects.create(claim=claim, key=uuid4(), opened_at=now)
                Event.objects.bulk_create(
                    Event(page=page, edit=edit, sequence=n, milliseconds=n, phase="editing")
                    for n in range(_EVENTS_PER_EDIT)
                )
                Trial.objects.filter(pk=trial.pk).update(claim=claim)


def download() -> None:
    from editorapp.studies.exports.archive import archive
    from editorapp.studies.models import Study

    def peak() -> int:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    before, start = peak(), time.perf_counter()
    parts = archive(Study.objects.get(), with_articles=True, with_summaries=True)
    size = sum(map(len, parts)) / 2**20
    seconds = time.perf_counter() - start
    print(f"{size:.1f} MB in {seconds:.0f} s; peak memory {peak()} MB, from {before} MB")


def main() -> None:
    for articles in (100, 1000):
        with TemporaryDirectory() as home:
            env = os.environ | {
                "TANZAKU_HOME": home,
                "DJANGO_SETTINGS_MODULE": "editorapp.settings",
            }
            print(f"{_EDITORS * articles:,} edits: ", end="", flush=True)
            for step in (str(articles), "download"):  # Apart, so that the peak is the download's.
                subprocess.run([sys.executable, "-m", __spec__.name, step], env=env, check=True)


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        django.setup()
        download() if sys.argv[1] == "download" else fill(int(sys.argv[1]))
