import json
import threading
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from editorapp.desk import claims
from editorapp.operations.backups import tables, writing
from tests.editorapp.test_upgrade import install_database
from tests.editorapp.work import finish
from tests.installation import Installation

FROZEN = Path(__file__).with_name("backup-1.zip")
# Types that the two databases store differently, and text that a careless format would change.
AWKWARD = """
from editorapp.articles.incoming import Incoming, Notice, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import StatusWord
from editorapp.desk.models import Claim, Page, UnratedArticle
from editorapp.drafting.versions import install_starter
from editorapp.sources.models import Origin
from tests.learning import steps
receive([Incoming("", "𠮷\\u2028\\r\\n\\\\ \\"か\\u3099' %s", "awkward")])
receive([Notice(key, WireStatus("withheld", version=2**62)) for key in ("awkward", "yet to come")])
moment = "2026-01-02 03:04:05.678901Z"
Page.objects.create(claim=Claim.objects.first(), key="1" * 32, opened_at=moment)
install_starter(steps.model_files("\\0\\xff"))
steps.archive(steps.stories(2, held_out=True))
steps.end(steps.begin())
StatusWord.objects.create(word="校正中", status="withheld")
Origin.objects.create(name="wire", shared_until=moment).items.create(sent_id="1", key="awkward")
claim = Claim.objects.first()
UnratedArticle.objects.create(rater=claim.editor, article=claim.article)
"""
GOES_ON = """
from django.contrib.auth.models import User
from editorapp.desk import claims
from editorapp.drafting.versions import files_of
from tests.learning import steps
steps.publish(User.objects.get(username="editor"), steps.story(1))
print(files_of(steps.ModelVersion.objects.get(is_starter=True).pk).weights.decode() == "\\0\\xff")
"""


def contents(path):
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".jsonl")]
        return {name: [*map(json.loads, archive.read(name).splitlines())] for name in names}


def succeeds(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.slow
def test_sqlite_moves_to_postgresql_and_back_with_every_row(newsroom, tmp_path):
    source, back = Installation(tmp_path / "source"), Installation(tmp_path / "back")
    install_database(source, 3)
    succeeds(source.manage("migrate"))
    source.shell(AWKWARD)
    first, second, third = (tmp_path / f"{n}.zip" for n in range(3))
    assert "articles: 8" in succeeds(source.manage("backup", first))
    assert first.stat().st_mode & 0o077 == 0
    query = "select name from sqlite_master where type = 'table' and name not glob '*_search*'"
    held = {name.removesuffix(".jsonl") for name in contents(first)}
    left_out = set(source.column(query)) - held - {"django_migrations", "sqlite_sequence"}
    assert left_out <= set(tables.EXCLUDED)

    succeeds(newsroom.manage("migrate"))  # An unused database will do as well as none.
    for target, given, made in ((newsroom, first, second), (back, second, third)):
        succeeds(target.manage("restore", given))
        succeeds(target.manage("backup", made))
        assert contents(made) == contents(first)
    script = (
        "from editorapp.desk.listing import search_revision_ids as f; print(len(f('all', '。')))"
    )
    assert newsroom.shell(script) == back.shell(script) == source.shell(script) != "0"
    assert newsroom.shell(GOES_ON) == "True"

    refused = newsroom.manage("restore", first)
    assert (refused.returncode, "nothing was changed" in refused.stderr) == (1, True)
    assert newsroom.column("select count(*) from articles_article") == [9]


@pytest.mark.slow
def test_a_backup_in_format_1_of_an_earlier_release_is_restored_and_migrated(stack):
    """Never regenerate the file."""
    assert "articles: 7" in succeeds(stack.manage("restore", FROZEN))
    assert stack.column("select count(served_at) from drafting_modelversion") == [1]
    assert "汐見市で地震\u30003人けが" in stack.column("select text from desk_summary")


@pytest.mark.slow
def test_login_attempts_from_before_the_accounts_app_are_restored_and_migrated(
    installation, tmp_path
):
    source = Installation(tmp_path / "source")
    succeeds(source.manage("migrate", "operations", "0001"))
    insert = "insert into operations_guess values (1, 'a key', '2026-01-02 03:04:05')"
    source.shell(f"from django.db import connection; connection.cursor().execute({insert!r})")
    succeeds(source.manage("backup", tmp_path / "backup.zip"))
    succeeds(installation.manage("restore", tmp_path / "backup.zip"))
    script = "from editorapp.accounts import models; print(models.LoginAttempt.objects.get().key)"
    assert installation.shell(script) == "a key"


@pytest.mark.django_db(transaction=True)
def test_editors_work_on_during_a_backup_which_shows_one_moment(
    add_article, editor, tmp_path, monkeypatch
):
    add_article()
    real = writing._write_table

    def edit():
        finish(claims.claim_next(editor))
        connection.close()

    def write(archive, table, model):
        if table == "desk_edit":  # The claims have been read by now.
            thread = threading.Thread(target=edit)
            thread.start()
            thread.join()
        return real(archive, table, model)

    monkeypatch.setattr(writing, "_write_table", write)
    counts = writing.back_up(tmp_path / "backup.zip")
    assert (counts["desk_claim"], counts["desk_edit"], editor.claim_set.count()) == (0, 0, 1)


def test_no_file_is_overwritten(tmp_path):
    (tmp_path / "old.zip").write_text("precious")
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", tmp_path / "old.zip")
    assert (tmp_path / "old.zip").read_text() == "precious"


def changed(name, change):
    def write(path):
        with zipfile.ZipFile(FROZEN) as source, zipfile.ZipFile(path, "w") as target:
            for part in source.namelist():
                target.writestr(part, (change if part == name else bytes)(source.read(part)))

    return write


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: None, "cannot be read"),
        (lambda path: path.write_bytes(FROZEN.read_bytes()[:-100]), "only a part"),
        (lambda path: zipfile.ZipFile(path, "w").close(), "not a file that `backup` wrote"),
        (changed("manifest.json", lambda d: d.replace(b'backup": 1', b'backup": 2')), "newer"),
        (changed("manifest.json", lambda d: d.replace(b"0004_recipes", b"0099_x")), "newer"),
        (changed("desk_edit.jsonl", lambda d: d.split(b"\n", 1)[1]), "desk_edit has 8 of its 9"),
        (changed("desk_edit.jsonl", lambda d: d[:-9]), "damaged, in desk_edit.jsonl"),
    ],
)
def test_a_bad_file_is_refused_before_the_database_is_touched(tmp_path, damage, message):
    damage(tmp_path / "bad.zip")
    with pytest.raises(CommandError, match=message):
        call_command("restore", tmp_path / "bad.zip")
