"""An id belongs to the source that sent it."""

import pytest
from django.utils import timezone

from editorapp.articles.formats.reading import read
from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Dispatch, Revision, StatusWord
from editorapp.articles.reports import import_parsed
from editorapp.sources import subscriptions
from editorapp.sources.models import Origin, Source
from tests.sources.steps import HELD, HELD_REPORTS, answer, held_back, work
from tests.stories import DATE, HOTEL, MAYOR, WATER, corrected, entry, feed_of

pytestmark = pytest.mark.django_db(transaction=True)
KILL = '<media:status state="deleted"/>'
ONE = "shiomi.example:1"


@pytest.fixture
def poll(server):
    def run(name, *entries, path=None):
        url = f"http://wire.example/{path or name}"
        source, _ = Source.objects.get_or_create(name=name, defaults={"url": url})
        server.routes[f"/{path or name}"] = answer(feed_of(*entries).encode())
        subscriptions.poll_now(source)
        work()
        source.refresh_from_db()
        assert source.error == ""
        return source

    return run


def stored():
    current = Revision.objects.filter(is_current=True).order_by("article")
    return list(current.values("title", "body"))


def cancelled():
    found = Dispatch.objects.filter(status="cancelled", article__revisions__is_current=True)
    return list(found.values_list("article__revisions__title", flat=True))


def upgrade(*names):
    for name in names:
        source = Source.objects.create(name=name, url=f"http://wire.example/{name}", is_paused=True)
        subscriptions.pause(source)
        Origin.objects.create(source=source, name=name, shared_until=timezone.now())


@pytest.mark.parametrize("guid", ["1", "https://shiomi.example/?p=1"])
def test_each_feed_updates_and_cancels_only_its_own(poll, guid):
    poll("a", entry(WATER, guid=guid))
    assert "Another article has the id" in str(poll("b", entry(MAYOR, guid=guid)).skipped)
    poll("b", entry(corrected(MAYOR), guid=guid))
    poll("a", entry(corrected(WATER), guid=guid))
    poll("b", entry({}, KILL, guid=guid))
    assert (stored(), cancelled()) == ([corrected(WATER), corrected(MAYOR)], [MAYOR["title"]])


def test_a_feed_leaves_an_imported_article_alone(poll):
    receive([Incoming(**WATER, id="x"), Incoming(**HOTEL, id="y")])
    poll("a", entry(MAYOR, guid="x"), entry({}, KILL, guid="y"))
    assert (stored(), cancelled()) == ([WATER, HOTEL, MAYOR], [])


def test_one_story_in_two_feeds_is_one_article_and_the_slower_undoes_nothing(poll):
    latest = corrected(corrected(WATER))
    stories = (WATER, WATER, corrected(WATER), latest, corrected(WATER))
    for name, story in zip("abaab", stories, strict=True):
        poll(name, entry(story, guid="1"))
    assert stored() == [latest]


@pytest.mark.parametrize(
    "guid", ["urn:newsml:shiomi.example:20260508:a", "https://shiomi.example/a"]
)
def test_a_kill_from_another_feed_finds_a_worldwide_id(poll, guid):
    poll("news", entry(WATER, guid=guid))
    poll("kills", entry({}, KILL, guid=guid))
    assert cancelled() == [WATER["title"]]


def test_a_reused_id_is_an_update_and_is_reported(poll):
    poll("a", entry(WATER, guid="1"))
    assert "shares nearly nothing" in str(poll("a", entry(MAYOR, guid="1")).skipped)
    assert stored() == [MAYOR]


@pytest.mark.parametrize(("name", "path"), [("renamed", "b"), ("b", "moved")])
@pytest.mark.parametrize("is_removed", [True, False])
def test_a_source_keeps_its_ids_if_changed_or_added_again(poll, name, path, is_removed):
    poll("a", entry(WATER, guid="1"))
    source = poll("b", entry(MAYOR, guid="1"))
    if is_removed:
        subscriptions.remove(source)
    else:
        Source.objects.filter(pk=source.pk).update(
            name=name, shown_url=f"http://wire.example/{path}"
        )
    poll(name, entry(corrected(MAYOR), guid="1"), path=path)
    assert stored() == [WATER, corrected(MAYOR)]


def test_after_an_upgrade_a_source_finds_its_old_stories(poll):
    old = feed_of(entry(WATER, guid="1"), entry(MAYOR, guid="2"), entry(HOTEL, guid="3"))
    receive(read(old.encode(), "a").items)
    upgrade("a")
    poll("a", entry(WATER, guid="1"), entry(corrected(MAYOR), guid="2"))
    poll("a", entry({}, KILL, guid="3"))
    assert (stored(), cancelled()) == ([WATER, corrected(MAYOR), HOTEL], [HOTEL["title"]])


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_after_an_upgrade_a_story_that_another_feed_had_replaced_comes_back(poll, order):
    for story in (WATER, MAYOR):
        receive([Incoming(**story, id=ONE)])
    upgrade("a", "b")
    for name in order:
        poll(name, entry({"a": WATER, "b": MAYOR}[name], guid="1"))
    assert stored() == [MAYOR, WATER]


@pytest.mark.parametrize("date", [DATE, ""])
def test_a_feed_may_go_back_to_its_earlier_text(poll, date):
    for story in (WATER, corrected(WATER), WATER):
        poll("a", entry(story, guid="1", pubDate=date))
    assert (stored(), Revision.objects.count()) == ([WATER], 3)


def test_going_back_needs_no_older_date_and_ends_no_hold(poll):
    poll("a", entry(WATER, guid="1", pubDate=DATE))
    blocked = '<media:status state="blocked"/>'
    poll("a", entry(corrected(WATER), blocked, guid="1", pubDate=DATE))
    poll("a", entry(WATER, guid="1", pubDate=DATE.replace("09:00:00", "08:00:00")))
    assert stored() == [corrected(WATER)]
    poll("a", entry(WATER, guid="1", pubDate=DATE))
    assert (stored(), Dispatch.objects.get().is_held_back) == ([WATER], True)


def test_a_feed_that_repeats_itself_does_not_undo_the_desks_correction(poll):
    poll("a", entry(WATER, guid="1", pubDate=DATE))
    receive([Incoming(**corrected(WATER), id=ONE)], revert=True)
    poll("a", entry(MAYOR, guid="2"), entry(WATER, guid="1", pubDate=DATE))
    assert stored() == [corrected(WATER), MAYOR]


@pytest.mark.parametrize(
    "ids",
    [{"link": "https://shiomi.example/n"}, {"guid": "n", "link": "https://a.example/{title}"}],
)
def test_a_story_arrives_once_whoever_shares_its_link_or_guid(poll, ids):
    def entries(*stories):
        return (entry(s, **{name: ids[name].format(**s) for name in ids}) for s in stories)

    for stories in ([WATER], [MAYOR, corrected(WATER)], [corrected(MAYOR)], [HOTEL]):
        poll("a", *entries(*stories))
    assert stored() == [corrected(WATER), corrected(MAYOR), HOTEL]


def test_a_kill_that_comes_first_by_another_feed_stops_the_story(poll):
    poll("kills", entry({}, KILL, guid="https://shiomi.example/a"))
    poll("news", entry(WATER, guid="https://shiomi.example/a"))
    assert stored() == []


def test_a_kill_that_leaves_another_feeds_story_alone_says_so_while_it_lasts(poll):
    poll("news", entry(WATER, guid="x"))
    for others in ([], [entry(MAYOR, guid="y")]):
        [note] = poll("kills", entry({}, KILL, guid="x"), *others).skipped
        assert 'does not apply to "x"' in note["en"]
    assert cancelled() == []


@pytest.mark.parametrize(
    ("sent_id", "warning"), [("x", 'not apply to "x@source-'), ("z", 'No article has the id "z"')]
)
def test_a_kill_by_file_reports_the_polled_story_that_it_misses(poll, sent_id, warning):
    poll("a", entry(WATER, guid="x"))
    poll("b", entry(MAYOR, guid="x"))
    report = import_parsed(read(f"id,本文,状態\n{sent_id},,取消\n".encode(), "kills.csv"))
    assert warning in str(report.warnings[sent_id])


def test_a_kill_under_a_shared_guid_goes_by_its_link(poll):
    water, mayor = (entry(story, guid="n", link=story["title"]) for story in (WATER, MAYOR))
    poll("a", water)
    poll("a", mayor, water)
    assert poll("a", entry({}, KILL, guid="n", link=MAYOR["title"])).skipped == []
    assert cancelled() == [MAYOR["title"]]


def test_a_poll_applies_and_reports_status_words_embargo_lines_and_expiries(poll):
    StatusWord.objects.create(word="ボツ", status="cancelled")
    poll("a", entry(WATER, guid="w"))
    source = poll("a", *HELD)
    assert held_back() == ["e", "h", "m", "w"]
    assert [note["ja"] != note["en"] for note in source.skipped] == [True] * 3
    assert all(words in str(source.skipped) for words in HELD_REPORTS)
