"""A real `beat`, with its import worker and no other."""

import os
import signal

import pytest

from tests.installation import Installation
from tests.servers import POSTGRES, wait_for
from tests.sources.steps import answer, lines

ARTICLES = 5000
ADDS = """
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from editorapp.sources import uploads
from editorapp.sources.models import Source
file = SimpleUploadedFile("news.jsonl", open({path!r}, "rb").read())
uploads.add([file], User.objects.create(username="chief"))
Source.objects.create(name="Wire", url={url!r}, allows_private=True)
"""
ADDS_UNENCRYPTED = """
from django.db.migrations.loader import MigrationLoader
apps = MigrationLoader(None).project_state(("sources", "0006_fill_origins")).apps
apps.get_model("sources", "Source").objects.create(name="Wire", url={url!r})
"""
READS_URL = "from editorapp.sources.models import Source; print(Source.objects.get().url)"
CONFIRMS = """
from editorapp.sources import uploads
uploads.confirm(uploads.Upload.objects.get())
"""


@pytest.mark.slow
def test_an_import_survives_a_backup_a_database_restart_and_a_killed_worker(
    newsroom, server, tmp_path
):
    def upload(column):
        return newsroom.column(f"select {column} from sources_upload")[0]

    server.routes["/feed"] = answer(lines("polled"))
    (path := tmp_path / "news.jsonl").write_bytes(lines(*range(ARTICLES)))
    earlier = Installation(tmp_path / "earlier")
    assert earlier.manage("migrate").returncode == 0
    earlier.shell(ADDS.format(path=str(path), url=f"{server.url}/feed"))
    assert earlier.manage("backup", tmp_path / "backup.zip").returncode == 0
    assert newsroom.manage("restore", tmp_path / "backup.zip").returncode == 0

    newsroom.spawn("beat")
    wait_for(lambda: upload("state") == "ready")
    wait_for(lambda: newsroom.column("select key from articles_article") == ["polled"])
    newsroom.spawn("shell", "--verbosity", 0, "--command", CONFIRMS)
    wait_for(lambda: upload("done"))
    POSTGRES.stop()
    wait_for(lambda: "A job lost the database" in newsroom.output)
    POSTGRES.start()
    before = upload("done")
    wait_for(lambda: upload("done") > before)
    os.kill(newsroom.worker_pid("import"), signal.SIGKILL)
    wait_for(
        lambda: upload("state") == "done" and not newsroom.rows("select id from sources_piece")
    )
    assert newsroom.column("select count(*) from articles_revision") == [ARTICLES + 1]
    assert upload("attempts") == 2
    assert (upload("done"), "Traceback" in newsroom.output) == (ARTICLES, False)


@pytest.mark.slow
def test_a_password_in_an_earlier_release_s_backup_is_restored_encrypted(stack, tmp_path):
    url = "https://desk:hunter2@wire.example/feed?key=sesame"
    earlier = Installation(tmp_path / "earlier")
    assert earlier.manage("migrate").returncode == 0
    assert earlier.manage("migrate", "sources", "0006").returncode == 0
    earlier.shell(ADDS_UNENCRYPTED.format(url=url))
    assert earlier.manage("backup", tmp_path / "backup.zip").returncode == 0
    assert stack.manage("restore", tmp_path / "backup.zip").returncode == 0
    stored = str(stack.rows("select * from sources_source"))
    assert "hunter2" not in stored
    assert "sesame" not in stored
    assert stack.shell(READS_URL) == url
