"""A real `beat`, and receivers that fail, hang and come back."""

import json
import os
import signal

import pytest

from tests.servers import wait_for
from tests.sources.steps import answer

PUBLISHES = """
from django.contrib.auth.models import User
from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Article
from editorapp.delivery.webhooks import subscriptions
from editorapp.delivery.webhooks.models import Webhook
from editorapp.desk import claims
from editorapp.drafting.models import Slot
from tests.editorapp.work import finish
for name in ("troubled", "sound"):
    subscriptions.add(Webhook(name=name, url=f"{url}/{{name}}", allows_private=True))
Slot.objects.filter(limit=54).delete()
receive([Incoming("地震", "汐見市で地震があった。", "a1")])
editor, article = User.objects.create(username="editor"), Article.objects.get()
finish(claims.switch_to(editor, article), "初報")
finish(claims.switch_to(editor, article, Slot.objects.get()), "訂正")
"""


@pytest.mark.slow
def test_nothing_is_lost_when_a_receiver_fails_and_hangs_and_the_worker_is_killed(stack, server):
    def texts(path):
        bodies = [json.loads(request.body) for request in server.requests if request.path == path]
        return [body["data"]["content_text"] for body in bodies]

    def hang(request):
        server.closing.wait()

    turns = [hang, answer(status=500), answer(), answer()]
    server.routes["/troubled"] = lambda request: turns.pop(0)(request)
    server.routes["/sound"] = answer()
    stack.env["TANZAKU_SECRET_KEY"] = "0123456789" * 5
    stack.set_up_database()
    assert stack.manage("migrate").returncode == 0
    stack.shell(PUBLISHES.format(url=server.url))

    stack.spawn("beat")
    wait_for(lambda: texts("/sound") == ["初報", "訂正"] and texts("/troubled"))
    os.kill(stack.worker_pid("import"), signal.SIGKILL)
    wait_for(lambda: stack.column("select state from delivery_delivery") == ["done"] * 4)
    assert texts("/troubled") == ["初報", "初報", "初報", "訂正"]
    ids = [one.headers["webhook-id"] for one in server.requests if one.path == "/troubled"]
    assert ids[0] == ids[1] == ids[2] != ids[3]
    assert "Traceback" not in stack.output
