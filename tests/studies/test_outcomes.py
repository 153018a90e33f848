"""Whether the drafts pay: what was published unchanged and when, and what warnings did."""

import uuid
from datetime import date, timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F

from editorapp.articles.models import Revision
from editorapp.desk import claims, review
from editorapp.desk.figures import store_text_figures
from editorapp.desk.models import Claim, Edit, MeaningCheck
from editorapp.drafting.models import Draft
from editorapp.studies.results.daily import DailyTotals, daily_report, own_figures, start_of
from editorapp.studies.results.outcome_plots import plot_sets
from editorapp.studies.results.outcomes import Mean, Outcomes
from editorapp.studies.results.plots import values_by_day, values_by_model
from tests.editorapp import work
from tests.studies.test_daily import DAY, exported, let_a_day_pass

BODY = "運賃を値上げへ。住民1200人が避難した。"


def headlines(column, *days):
    return [row[column] for row in exported(*days or [0])[::2]]


def headline_figures():
    return daily_report(None, None)["days"][0][2].outcomes.figures


@pytest.fixture
def start(add_article, editor):
    def open_article(key="a", draft="120人が避難"):
        revision = add_article(key, BODY, drafts={17: draft, 54: "住民が避難した。"})
        return claims.switch_to(editor, revision.article)

    return open_article


@pytest.fixture
def show(client, editor):
    client.force_login(editor)

    def report(claim, *words, verifier=False, **extra):
        shown = [{"words": word, "verifier": verifier} for word in words]
        warnings = [{"edit": claim.ordered_edits[0].pk, "shown": shown}]
        body = {"page": str(uuid.uuid4()), "age": 0, "warnings": warnings, **extra}
        return client.post(f"/desk/{claim.pk}/save/", body, content_type="application/json")

    return report


def test_a_draft_counts_once_and_from_the_arrival_of_the_first_text(start, add_article, editor):
    first, second = start("a"), start("b")
    Revision.objects.update(received_at=F("received_at") - timedelta(minutes=10))
    work.finish(first)
    work.finish(second, "120人避難へ")
    work.finish(claims.switch_to(editor, first.article, first.ordered_edits[0].slot), "訂正")
    late = start("c")
    late.article.revisions.update(received_at=F("received_at") - timedelta(minutes=30))
    claims.move_to_revision(late, add_article("c", "続報がある。"))
    work.finish(late)
    assert headlines("published_unchanged") == ["1", "0", "", ""]
    minutes = [cell and round(float(cell) / 60) for cell in headlines("publication_seconds")]
    assert minutes == [10, 10, "", 30]
    assert headline_figures()[:2] == [(50, 2), (1, 2)]

    stored = Edit.objects.order_by("pk").values_list("edit_distance", "publication_seconds")
    before = list(stored.all())
    Edit.objects.update(edit_distance=None, publication_seconds=None)
    migration = import_module("editorapp.desk.migrations.0011_stored_figures")
    migration.fill_figures(apps, SimpleNamespace(connection=connection))
    assert list(stored.all()) == before


def test_review_decides_what_was_published_but_not_for_a_past_day(start, chief, review_is_on):
    approved, returned, later = (work.finish(start(key)) for key in "abc")
    review.approve(approved, chief)
    review.send_back(returned, chief, "直す")
    assert (headlines("published_unchanged"), headline_figures()[0]) == (["1", "0", ""], (50, 2))
    let_a_day_pass()
    before = exported(1)
    review.approve(later, chief)
    assert (exported(1), headlines("published_unchanged", 1, 0)) == (before, ["1", "0", "1"])


@pytest.mark.parametrize(
    ("draft", "words", "verifier", "final", "acted_on"),
    [
        ("120人が避難", "120人", False, "1200人が避難", 1),
        ("120人が避難", "120人", False, "住民120人が避難", 0),
        ("運賃を値上げ", "値上げ", False, "運賃を値上げへ", 1),
        ("運賃が避難", "運賃", True, "住民が避難", 1),
        ("運賃が避難", "運賃", True, "運賃が避難へ", 0),
    ],
)
def test_a_warning_is_acted_on_if_the_submitted_text_no_longer_gets_it(
    start, show, draft, words, verifier, final, acted_on
):
    claim = start(draft=draft)
    for reported in ([words], [words], []):  # A repeat, and a reload.
        show(claim, *reported, verifier=verifier)
    work.finish(claim, final)
    show(claim, "遅れた")
    row = exported(0)[0]
    assert (row["warnings_shown"], row["warnings_acted_on"]) == ("1", str(acted_on))
    assert not Edit.objects.filter(warned_words__isnull=False).exists()


def test_a_text_that_the_verifier_has_passed_may_keep_the_words(start, show):
    claim = start(draft="運賃が避難")
    show(claim, "運賃", verifier=True)
    MeaningCheck.objects.create(
        edit=claim.ordered_edits[0], revision=claim.revision, text="運賃を値上げへ", state="done"
    )
    work.finish(claim, "運賃を値上げへ")
    assert headlines("warnings_acted_on") == ["1"]


def test_an_update_that_ends_a_warning_is_not_the_editors_act(start, show, add_article):
    claim = start()
    show(claim, "120人")
    show(claim, "120人", revision=add_article("a", "住民120人が避難した。").pk)
    work.finish(claim)
    assert headlines("warnings_acted_on") == ["0"]


def test_warnings_that_were_never_recorded_are_blank_and_count_for_nothing(start, show):
    work.finish(start("old"))
    assert headline_figures()[3:] == [(None, 0), (None, 0)]
    for key, words in (("quiet", []), ("warned", ["120人"])):
        show(claim := start(key), *words)
        work.finish(claim, "1200人が避難")
    show(skipped := start("skipped"), "120人")
    assert show(skipped, None).status_code == 400
    claims.skip(skipped)
    assert headlines("warnings_shown") == ["", "0", "1", "1"]
    assert headlines("warnings_acted_on") == ["", "0", "1", ""]
    assert headline_figures()[3:] == [(50, 2), (100, 1)]


def test_the_figures_outlive_the_texts(start, editor):
    work.finish(start("a"))
    work.finish(start("b"), "避難")
    claims.skip(start("c"))
    rows, report, own = exported(0), daily_report(None, None), own_figures(editor)
    store_text_figures(Edit.objects.all())
    Edit.objects.update(text="")
    Draft.objects.update(text="")
    store_text_figures(Edit.objects.all())
    assert exported(0) == [row | {"draft": "", "final": ""} for row in rows]
    assert (daily_report(None, None), own_figures(editor)) == (report, own)
    assert (rows[2]["draft_length"], rows[2]["edit_distance"]) == ("7", "5")


def test_days_are_the_newsrooms_and_a_long_range_goes_by_week(start, admin_client):
    tuesday = date(2024, 3, 5)
    for key, seconds in (("a", -1), ("b", 0), ("c", 86399)):
        ended = start_of(tuesday) + timedelta(seconds=seconds)
        Claim.objects.filter(pk=work.finish(start(key)).pk).update(submitted_at=ended)
    days = daily_report(tuesday - DAY, tuesday + DAY)["days"][::2]
    assert [(day.day, totals.states["submitted"]) for day, _, totals in days] == [(4, 1), (5, 2)]
    for last, heading in (("2024-05-31", "by day"), ("2024-07-01", "by week")):
        page = admin_client.get("/timings/", {"first": "2024-03-01", "last": last}).text
        assert f"Drafts and warnings, {heading}" in page
        assert page.count('<svg class="plot"') == 6  # No warnings were recorded.
        assert '100.0 <span class="hint">(3)</span>' in page


@pytest.mark.parametrize(
    ("layout", "group"), [(values_by_day, date(2024, 3, 5)), (values_by_model, "")]
)
@pytest.mark.parametrize("distance", [0, 0.3, 5, 100, 12345])
def test_every_dot_is_inside_its_plot_and_no_two_slots_share_a_marker(layout, group, distance):
    totals = DailyTotals(outcomes=Outcomes(distance=Mean(distance, 1)))
    sets = list(plot_sets([(group, slot, totals) for slot in "abcde"], list("abcde"), layout))
    assert [found.slots for found in sets] == [list("abcd"), ["e"]]
    [(_, plot)] = sets[0].plots
    assert [marker for _, _, marker in plot.dots] == [0, 1, 2, 3]
    assert all(plot.left <= x <= 484 and 9.9 < y <= plot.bottom for x, y, _ in plot.dots)


def test_my_figures_show_my_ratings_only(start, client, editor, colleague):
    for key, score in (("a", 5), ("b", 2)):
        claim = start(key)
        work.submit(claim, {edit.pk: edit.text for edit in claim.ordered_edits})
        work.rate(claim, {claim.ordered_edits[0]: {"draft_readability": score}})
    for user, times in ((editor, 3), (colleague, 0)):
        client.force_login(user)
        assert client.get("/figures/").text.count('3.5 <span class="hint">(2)</span>') == times
