import json
import sqlite3
from contextlib import closing
from pathlib import Path

SCRIPT = """
import json
from django.contrib.auth.models import User
from django.core.management import call_command
from editorapp.desk import claims, listing, publishing, queue
from editorapp.roles import roles_of
call_command("migrate", verbosity=0)
editor = User.objects.get(username="editor")
print(json.dumps({
    "roles": {user.username: roles_of(user) for user in User.objects.all()},
    "open": claims.claim_next(editor).edits.first().text,
    "queue": [(entry.article.key, entry.priority) for entry in queue.queue(editor)],
    "stale": {s.article.key: bool(s.stale_at) for s in publishing.live()},
    "found": len(listing.listed(listing.Show.ALL, "gdp")),
}))
"""


def test_a_database_of_the_first_release_opens_whole(installation):
    installation.home.mkdir()
    with closing(sqlite3.connect(installation.home / "tanzaku.sqlite3")) as database:
        database.executescript(Path(__file__).with_name("database-1.sql").read_text("utf-8"))
    work = "select json_array(id, state, text, edit_seconds, final_readability) from desk_edit"
    before = installation.column(work)
    result = installation.manage("shell", "--verbosity", 0, "--command", SCRIPT)
    assert result.stderr == ""
    assert json.loads(result.stdout) == {
        "roles": {"admin": ["admin"], "staff": ["editor", "researcher"], "editor": ["editor"]},
        "open": "北瀬で初雪",
        "queue": [["quake", 3], ["snow", 0]],  # The claim on the second has lapsed.
        "stale": {"quake": True, "gdp": False},
        "found": 1,
    }
    assert installation.column(work) == before
