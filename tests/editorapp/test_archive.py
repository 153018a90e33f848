"""What keeps a large archive, a long article and a long word list quick."""

import subprocess
import sys

import pytest

from editorapp.core import paging
from editorapp.desk import claims, differences, drafts_ahead
from editorapp.desk.differences import compare
from editorapp.drafting.models import DraftJob, Slot
from editorapp.drafting.slots import save_slot
from editorapp.learning import runs
from editorapp.workers import tasks
from summarizer.checks import wordlist
from summarizer.checks.checker import Checker
from summarizer.checks.english import parsed_text
from summarizer.corpus import Article
from summarizer.text import house_style
from tests.editorapp.work import finish
from tests.files import ROOT, SAMPLES, write_lines
from tests.learning.steps import default


def test_a_new_slot_is_drafted_for_the_head_of_the_queue_and_then_on_opening(
    add_article, editor, monkeypatch, django_capture_on_commit_callbacks
):
    def ordered():
        return set(
            DraftJob.objects.filter(slot=slot).values_list("revision__article__key", flat=True)
        )

    monkeypatch.setattr(drafts_ahead, "_MAX_AHEAD", 1)
    last, _, first, _ = (add_article(key) for key in ("last", "second", "first", "done"))
    finish(claims.claim_next(editor))
    save_slot(slot := Slot(name="13", limit=13, form="headline"))
    tasks.clean_up()
    assert ordered() == {"first"}
    first.entry.delete()
    tasks.clean_up()
    assert ordered() == {"first", "second"}
    with django_capture_on_commit_callbacks(execute=True):
        claims.switch_to(editor, last.article)
    assert ordered() == {"first", "second", "last"}


def test_a_long_list_is_counted_only_some_way_ahead(admin_client, add_article, monkeypatch):
    monkeypatch.setattr(paging, "_COUNT_AHEAD", 4)
    monkeypatch.setattr("editorapp.desk.views.home._PAGE_SIZE", 2)
    for number in range(7):
        add_article(f"a{number}")
    expected = {"x": "1–2 / 4+<", "2": "3–4 / 6+<", "3": "5–6 / 7<", "99": "7–7 / 7<"}
    for number, place in expected.items():
        assert place in admin_client.get("/", {"q": "地震", "page": number}).text


def test_new_summaries_are_counted_until_there_are_enough(
    admin_client, add_article, editor, monkeypatch
):
    for key in "ab":
        add_article(key)
        finish(claims.claim_next(editor))
    assert (runs.count_new_summaries(default(), 3), runs.count_new_summaries(default(), 5)) == (
        3,
        4,
    )
    monkeypatch.setattr(runs, "MAX_COUNTED", 3)
    admin_client.post(
        "/models/schedule/", {"frequency": "daily", "weekday": 0, "time": "03:00", "least_new": 1}
    )
    assert "retraining: 3+." in admin_client.get("/models/").text


def test_someone_who_has_worked_is_still_kept_from_deletion(admin_client, add_article, editor):
    add_article()
    claims.claim_next(editor)
    response = admin_client.post(f"/admin/auth/user/{editor.pk}/delete/", {"post": "yes"})
    assert "Work at the desk" in response.text
    editor.refresh_from_db()


def test_a_passage_with_very_many_changes_is_shown_as_replaced(monkeypatch):
    monkeypatch.setattr(differences, "_MAX_CHANGES", 2)
    old = "死者は3人、けが人は5人、不明は7人。"
    assert [
        text for kind, text in compare(old, "死者は4人、けが人は6人、不明は7人。") if kind == "ins"
    ] == ["4", "6"]
    new = "死者は4人、けが人は6人、不明は8人。"
    assert compare(old, new) == [("del", old), ("ins", new)]


@pytest.mark.parametrize(
    ("text", "spelling"),
    [("子供がＴＶに出た。", ["テレビ", "tv"]), ("The Program ended.", ["show", "program"])],
)
def test_only_the_lines_of_a_word_list_that_may_apply_are_searched_for(text, spelling, monkeypatch):
    words = wordlist.WordList([], [*([f"house{n}", f"other{n}"] for n in range(500)), spelling])
    searched = []
    for module, name in (
        (wordlist, "_occurrences"),
        (parsed_text, "_phrase"),
        (house_style, "_in_japanese"),
        (house_style, "_in_english"),
    ):
        real = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda w, *a, real=real, **k: searched.extend([w, *a]) or real(w, *a, **k)
        )
    findings = Checker(Article("", text)).check(text, words).findings
    assert [finding.instead for finding in findings] == spelling[:1]
    assert not [word for word in searched if str(word).startswith(("house", "other"))]


@pytest.mark.slow
def test_the_benchmark_fills_an_archive_and_opens_every_page(installation, tmp_path):
    file = write_lines(tmp_path / "articles.jsonl", SAMPLES)
    for step in (["fill", file, "--articles", "1000"], ["time"]):
        command = [sys.executable, "-m", "benchmarks.load.archive", *step]
        result = subprocess.run(
            command, env=installation.env, cwd=ROOT, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("1,000 articles")
    assert "Not timed" not in result.stdout
    assert "Set up the paper's comparison" in result.stdout
    assert installation.column(
        "select count(*) - count(distinct checksum) from articles_revision"
    ) == [0]
