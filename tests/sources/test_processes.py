"""A real `beat`, with its import worker and no other."""

import os
import signal

import pytest

from tests.installation import Installation
from tests.servers import IS_STACK, POSTGRES, wait_for
from tests.sources.steps import answer, lines

ARTICLES = 20_000
ADDS = """
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from editorapp.sources import uploads
from editorapp.sources.models import Source
file = SimpleUploadedFile("news.jsonl", open({path!r}, "rb").read())
uploads.add([file], User.objects.create(username="chief"))
Source.objects.create(name="Wire", url={url!r}, allows_private=True)
"""
CONFIRMS = """
from editorapp.sources import uploads
uploads.confirm(uploads.Upload.objects.get())
"""


@pytest.mark.slow
def test_an_import_survives_a_backup_a_database_restart_and_a_killed_worker(
    stack, server, tmp_path
):
    def upload(column):
        return stack.column(f"select {column} from sources_upload")[0]

    server.routes["/feed"] = answer(lines("polled"))
    (path := tmp_path / "news.jsonl").write_bytes(lines(*range(ARTICLES)))
    earlier = Installation(tmp_path / "earlier")
    assert earlier.manage("migrate").returncode == 0
    earlier.shell(ADDS.format(path=str(path), url=f"{server.url}/feed"))
    assert earlier.manage("backup", tmp_path / "backup.zip").returncode == 0
    assert stack.manage("restore", tmp_path / "backup.zip").returncode == 0

    stack.spawn("beat")
    wait_for(lambda: upload("state") == "ready")
    wait_for(lambda: stack.column("select key from articles_article") == ["polled"])
    stack.spawn("shell", "--verbosity", 0, "--command", CONFIRMS)
    wait_for(lambda: upload("done"))
    if IS_STACK:
        POSTGRES.stop()
        wait_for(lambda: "A job lost the database" in stack.output)
        POSTGRES.start()
        before = upload("done")
        wait_for(lambda: upload("done") > before)
    os.kill(stack.worker_pid("import"), signal.SIGKILL)
    wait_for(lambda: upload("state") == "done" and not stack.rows("select id from sources_piece"))
    assert stack.column("select count(*) from articles_revision") == [ARTICLES + 1]
    assert upload("attempts") == 2
    assert (upload("done"), "Traceback" in stack.output) == (ARTICLES, False)
