"""The news strip's call, and parking an edit for a story."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from editorapp.articles.incoming import WireStatus
from editorapp.articles.intake import set_urgent
from editorapp.articles.models import Status
from editorapp.desk import claims, news, reservations, review
from editorapp.desk.models import Claim, Page, Preferences, UnratedArticle
from editorapp.studies.running import participation
from tests.conftest import UPDATE
from tests.editorapp.test_desk import Tab
from tests.editorapp.work import finish
from tests.studies import steps


@pytest.fixture
def strip(client, monkeypatch):
    """Returns the kinds on a person's strip. Like a page, it hears only of a new version."""
    monkeypatch.setattr(news, "_MAX_VERSION_SECONDS", 10**12)
    known = {}

    def ask(user):
        cache.clear()
        client.force_login(user)
        answer = client.get("/desk/news/", {"version": known.get(user, {}).get("version", "")})
        if answer.status_code != 204:
            known[user] = answer.json()
        return [item["kind"] for item in known[user]["items"]]

    return ask


def test_an_urgent_story_is_news_until_someone_takes_it(strip, add_article, editor, colleague):
    article = add_article().article
    assert strip(editor) == []
    set_urgent(article, True)
    assert strip(editor) == ["Urgent"]
    claims.claim_next(colleague)
    assert strip(editor) == []
    claims.release_untouched(colleague)
    assert strip(editor) == ["Urgent"]


def test_a_stale_story_is_news_unless_a_study_has_it(strip, add_article, editor):
    article = add_article().article
    finish(claims.claim_next(editor))
    assert strip(editor) == []
    add_article(**UPDATE)
    assert strip(editor) == ["Stale"]
    reservations.reserve([article.pk])
    assert strip(editor) == []


def test_a_text_sent_back_is_news_to_its_author(
    strip, add_article, editor, colleague, chief, review_is_on
):
    article = add_article().article
    claim = finish(claims.claim_next(editor))
    assert strip(editor) == strip(chief) == []
    review.send_back(claim, chief, "直す")
    assert (strip(editor), strip(colleague)) == (["Sent back"], [])
    finish(claims.claim_next(editor))
    set_urgent(article, True)
    assert (strip(editor), strip(chief)) == ([], ["Urgent, to review"])


def test_a_stale_story_is_news_anew_when_it_is_sent_back_or_handed_over(
    add_article, editor, colleague, chief
):
    add_article()
    finish(claims.claim_next(editor))
    Preferences.objects.update_or_create(pk=1, defaults={"needs_review": True})
    add_article(**UPDATE)
    items = news.stories_for(editor)
    review.send_back(finish(claims.claim_next(editor)), chief, "直す")
    items += news.stories_for(editor)
    claims.hand_over(claims.claim_next(editor), "")
    items += news.stories_for(colleague)
    assert [item.kind for item in items] == ["Stale", "Sent back", "Stale"]
    assert len({item.key for item in items}) == 3


def test_a_held_story_is_labelled_and_a_cancelled_one_is_no_news(add_article, editor):
    add_article("held", is_urgent=True, wire_status=WireStatus(Status.WITHHELD))
    add_article("gone", is_urgent=True)
    add_article("gone", drafts={}, is_urgent=True, wire_status=WireStatus(Status.CANCELLED))
    assert [item.hold for item in news.stories_for(editor)] == ["Withheld by the sender"]


def test_what_a_rater_must_not_see_is_no_news(add_article, editor, colleague):
    article = add_article().article
    claims.hand_over(claims.claim_next(colleague), "", editor)
    UnratedArticle.objects.create(rater=editor, article=article)
    assert news.stories_for(editor) == []


def test_no_tab_has_news_while_a_study_item_is_open(strip, client, add_article):
    [participant] = steps.start(steps.plan(articles=2))
    claim = participation.open_next(participant).claim
    add_article(is_urgent=True)
    Claim.objects.update(expires_at=F("expires_at") - timedelta(hours=2))
    assert strip(participant.user) == []
    assert client.get("/desk/news/").json()["isInStudy"]
    item = client.get(f"/studies/{participant.study_id}/items/{claim.trial.position}/")
    assert 'id="desk"' in item.text
    assert "news" not in item.text.replace("not-news", "")
    left = {"edit": claim.edits.get().pk, "phase": "closed", "action": "change"}
    report = {"page": "0" * 32, "age": 0, "events": [left | {"sequence": 0, "milliseconds": 0}]}
    client.post(f"/desk/{claim.pk}/save/", report, "application/json")
    assert strip(participant.user) == []  # It may be submitting, or reloading.
    Page.objects.update(opened_at=F("opened_at") - timedelta(seconds=11))
    assert strip(participant.user) == ["Urgent"]


def test_asking_writes_nothing_and_is_cheap_when_nothing_is_new(
    client, add_article, editor, monkeypatch
):
    monkeypatch.setattr(news, "version", lambda with_reviews: "1")
    add_article()
    claims.claim_next(editor)
    client.force_login(editor)
    with CaptureQueriesContext(connection) as made:
        assert client.get("/desk/news/?version=1").status_code == 204
        assert len(made) == 4
        assert not client.get("/desk/news/").cookies
    assert all(query["sql"].startswith("SELECT") for query in made)


@pytest.fixture
def begun(client, add_article, editor):
    add_article()
    client.force_login(editor)
    tab = Tab(client, claims.claim_next(editor))
    tab.note(0, action="input")
    tab.note(10, phase="closed")
    return tab


def test_a_parked_edit_keeps_its_text_and_time_and_comes_back(
    begun, add_article, editor, colleague
):
    urgent = add_article("urgent", is_urgent=True).article
    answer = begun.send("park", article=urgent.pk, changes=[begun.change("書きかけ")]).json()
    assert "Parked" in answer["html"]
    assert begun.send("park", article=urgent.pk).json()["next"] == answer["next"]
    assert claims.claim_next(colleague) is None
    finish(Claim.objects.get(article=urgent))
    assert claims.claim_next(editor, stale_first=True) == begun.claim
    assert (begun.stored.text, begun.stored.edit_seconds) == ("書きかけ", 10)


def test_a_parked_edit_lapses_only_when_its_editor_stops_working(
    begun, client, add_article, editor, colleague
):
    def let_pass(minutes):
        Claim.objects.update(expires_at=F("expires_at") - timedelta(minutes=minutes))

    urgent = add_article("urgent", is_urgent=True).article
    begun.send("park", article=urgent.pk, changes=[begun.change("書きかけ")])
    story = Tab(client, Claim.objects.get(article=urgent))
    for second in range(3):
        let_pass(10)
        story.note(second, action="input")
        story.save("津波警報")
        assert claims.claim_next(colleague) is None
    assert list(claims.open_claims(editor)) == [story.claim, begun.claim]
    let_pass(16)
    story.note(3, action="input")
    story.save("津波警報")
    assert claims.claim_next(colleague).article == begun.claim.article


def test_an_editor_stays_where_they_are_if_the_story_cannot_be_opened(
    begun, add_article, colleague
):
    urgent = add_article("urgent", is_urgent=True).article
    claims.claim_next(colleague)
    answer = begun.send("park", article=urgent.pk, changes=[begun.change("書きかけ")]).json()
    assert "Another editor" in answer["refusal"]
    assert (answer["state"], begun.stored.text) == ("editing", "書きかけ")
    assert "no longer exists" in begun.send("park", article=0).json()["refusal"]


@pytest.mark.parametrize("action", ["park", "hand-over"])
def test_a_text_that_was_not_stored_is_not_left_behind(begun, client, add_article, action):
    urgent = add_article("urgent", is_urgent=True).article
    Tab(client, begun.claim).save("別のタブ")
    answer = begun.send(action, article=urgent.pk, changes=[begun.change("書きかけ")]).json()
    assert "another tab" in answer["refusal"]
    assert Claim.objects.get().state == "editing"
