import io
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from django.utils import timezone

from editorapp.articles.formats.reading import read
from editorapp.articles.incoming import Incoming, WireStatus
from editorapp.articles.intake import Outcome, lift_hold, receive
from editorapp.articles.models import Article, Revision
from editorapp.desk import claims, queue, tokens
from editorapp.desk.models import Summary
from tests.conftest import UPDATE
from tests.editorapp.work import finish

LINK = "https://news.example/a?b=1&c=2"


def placement():
    return Article.objects.values_list("url", "section").get()


@pytest.fixture
def feed(client, slots):
    headers = {"Authorization": f"Bearer {tokens.issue('sign')}"}
    return lambda kind="json", **query: client.get(f"/feeds/17.{kind}", query, headers=headers)


def test_a_new_link_alone_makes_no_revision_and_nothing_stale(add_article, editor):
    add_article(section="社会")
    finish(claims.claim_next(editor))
    text = Revision.objects.get()
    moved = Incoming(text.title, text.body, "a1", url=LINK)
    assert [receive([moved])["a1"] for _ in range(2)] == [Outcome.RESTATED, Outcome.UNCHANGED]
    assert placement() == (LINK, "社会")
    assert Revision.objects.count() == 1
    assert not Summary.objects.exclude(stale_at=None)
    assert not queue.entries_for(editor)


def test_neither_a_bare_text_nor_an_old_one_changes_them(add_article):
    add_article(section="社会", drafts={})
    add_article(url=LINK, section="政治", **UPDATE)
    add_article(section="社会", drafts={})
    add_article(body="続報。", drafts={})
    assert placement() == (LINK, "政治")


def test_an_export_reads_back_with_them(add_article):
    add_article(url=LINK, section="社会")
    call_command("export_articles", stdout=(out := io.StringIO()))
    [item] = read(out.getvalue().encode(), "export").items
    assert (item.url, item.section) == (LINK, "社会")


def test_a_paste_takes_them_and_refuses_another_kind_of_link(admin_client, slots):
    paste = {"body": "地震があった。", "section": " 社会 "}
    assert "https://" in admin_client.post("/paste/", paste | {"url": "ftp://a.example"}).text
    admin_client.post("/paste/", paste | {"url": LINK})
    admin_client.post(f"/articles/{Article.objects.get().pk}/paste/", {"body": "続報。"})
    assert placement() == (LINK, "社会")


def test_an_editor_who_keeps_to_a_section_still_gets_urgent_stories(
    add_article, admin_client, admin_user, editor
):
    add_article("own", section="社会")
    add_article("other", section="運動")
    add_article("none")
    add_article("urgent", section="運動", is_urgent=True)
    admin_client.post("/sections/", {"sections": ["社会"]})
    expected = ["urgent", "none", "own"]
    assert [entry.article.key for entry in queue.entries_for(admin_user)] == expected
    assert [row.article.key for row in admin_client.get("/").context["rows"]] == expected
    assert len(admin_client.get("/", {"q": "地震"}).context["rows"]) == 4
    assert queue.entries_for(editor).count() == 4
    admin_client.post("/sections/")
    assert queue.entries_for(admin_user).count() == 4


def test_the_feeds_give_them(add_article, editor, feed):
    add_article(url=LINK, section="社会")
    finish(claims.claim_next(editor))
    [item] = feed().json()["items"]
    assert (item["url"], item["_tanzaku"]["section"]) == (LINK, "社会")
    entry = ElementTree.fromstring(feed("atom").content).find("{*}entry")
    assert (entry.find("{*}link").get("href"), entry.findtext("{*}section")) == (LINK, "社会")


def test_a_story_that_moves_is_removed_from_its_old_sections_feed(add_article, editor, feed):
    def listed(section):
        found = feed(section=section).json()
        return len(found["items"]), len(found["_tanzaku"]["removed"])

    add_article(section="社会")
    finish(claims.claim_next(editor))
    assert [listed("社会"), listed("政治")] == [(1, 0), (0, 0)]
    add_article(section="政治", drafts={})
    assert [listed("社会"), listed("政治"), listed("社")] == [(0, 1), (1, 0), (0, 0)]
    assert feed(section="\0").status_code == 400


@pytest.mark.parametrize(("hours", "tags"), [(-1, ["corrected"]), (1, [])])
def test_a_correction_is_marked_if_the_first_text_went_out(
    add_article, editor, slots, feed, hours, tags
):
    embargo = timezone.now() + timedelta(hours=hours)
    article = add_article(wire_status=WireStatus(embargo=embargo)).article
    finish(claims.claim_next(editor))
    assert not any(item["tags"] for item in feed().json()["items"])
    slot = next(slot for slot in slots if slot.limit == 17)
    finish(claims.switch_to(editor, article, slot), "汐見市で地震、4人けが")
    lift_hold(article)
    assert feed().json()["items"][0]["tags"] == tags
