"""Sending and reading articles."""

import json
from urllib.parse import quote

import pytest

from editorapp.api import limits
from editorapp.articles.models import Article, Dispatch
from editorapp.desk import claims
from editorapp.desk.models import ArticleView, QueueEntry
from editorapp.drafting.models import DraftJob
from tests.api.conftest import refusal
from tests.editorapp.work import finish
from tests.stories import MAYOR, WATER

QUAKE = {"id": "quake", "title": "汐見市で地震", "body": " 地震があった。\n３人がけがをした。\n"}


def outcomes(caller, sent):
    return [row["outcome"] for row in caller.post("articles/", sent).json()["results"]]


@pytest.mark.parametrize(
    "key",
    [
        "urn:newsml:example.jp:20260412:地震",
        "https://example.jp/a//b/?c=1#d",
        "a/revisions/",
        "100% a+b\n",
    ],
)
def test_an_article_comes_back_under_its_senders_id_exactly_as_sent(cms, key):
    assert outcomes(cms, QUAKE | {"id": key}) == ["new"]
    found = cms.get(f"articles/{quote(key, safe='')}/").json()
    assert (found["id"], found["title"], found["body"]) == (key, QUAKE["title"], QUAKE["body"])
    assert (found["revision"], found["status"], found["states"]) == (1, "usable", ["waiting"])


def test_a_sent_article_is_queued_and_drafted_like_a_pasted_one(caller):
    [receipt] = caller("editor").post("articles/", {"body": "地震。"}).json()["results"]
    assert QueueEntry.objects.get().article.key == receipt["id"]
    assert DraftJob.objects.count() == 2


def test_the_last_text_sent_stands_and_all_are_kept(cms):
    update = QUAKE | {"body": "5人がけがをした。"}
    told = [outcomes(cms, one)[0] for one in (QUAKE, QUAKE, update, QUAKE)]
    assert told == ["new", "unchanged", "updated", "updated"]
    bodies = cms.results("revisions/?article=quake&size=2", "body")
    assert bodies == [QUAKE["body"], update["body"], QUAKE["body"]]


def test_a_late_copy_of_an_earlier_version_changes_nothing(cms):
    cms.post("articles/", QUAKE | {"version": 2})
    late = QUAKE | {"body": "古い本文。", "version": 1, "urgent": True, "status": "cancelled"}
    assert outcomes(cms, late) == ["earlier"]
    found = cms.get("articles/quake/").json()
    assert [found[name] for name in ("revision", "urgent", "status")] == [1, False, "usable"]


def test_urgency_and_embargo_change_without_the_text_and_outlast_a_new_one(cms):
    cms.post("articles/", QUAKE)
    assert outcomes(cms, {"id": "quake", "urgent": True}) == ["restated"]
    assert outcomes(cms, {"id": "quake", "embargo": "2999-01-01T09:00:00+09:00"}) == ["restated"]
    cms.post("articles/", QUAKE | {"body": "5人がけがをした。"})
    found = cms.get("articles/quake/").json()
    assert [found[n] for n in ("urgent", "held", "embargo")] == [True, True, "2999-01-01T00:00:00Z"]
    cms.post("articles/", {"id": "quake", "urgent": False, "embargo": None})
    found = cms.get("articles/quake/").json()
    assert [found[n] for n in ("urgent", "held", "embargo")] == [False, False, None]


def test_an_editor_can_no_more_cancel_or_lift_an_embargo_than_on_the_pages(caller):
    editor = caller("editor")
    for said in ({"status": "cancelled"}, {"embargo": None}, {"version": 3}):
        assert refusal(editor.post("articles/", QUAKE | said)) == (403, "forbidden")
    assert not Dispatch.objects.exists()


def test_a_list_is_answered_in_its_order(cms):
    sent = [QUAKE | {"id": "b", "version": 1}, QUAKE | {"id": "a"}, QUAKE | {"id": "c"}]
    assert [row["id"] for row in cms.post("articles/", sent).json()["results"]] == ["b", "a", "c"]


@pytest.mark.parametrize(
    ("second", "field"),
    [
        ({"id": "b"}, "1.body"),
        ({"id": "b", "title": "題", "urgent": True}, "1.body"),
        ({"id": "b", "body": " \n"}, "1"),
        ({"id": " ", "body": "本文"}, "1.id"),
        ({"id": "b", "urgent": True}, "1.id"),
        (QUAKE, "1.id"),
        ({"body": "本\0文"}, "1.body"),
        ({"body": "本文\ud800"}, "1.body"),
        ({"body": "あ" * 100_001}, "1.body"),
        ({"body": "本文", "\ud800": 1}, "1.\\ud800"),
        ({"body": "本文", "status": "\ud800"}, "1.status"),
        ({"body": "本文", "embargoe": "2999-01-01T00:00Z"}, "1.embargoe"),
        ({"body": "本文", "embargo": "2999-01-01T00:00:00"}, "1.embargo"),
        ({"body": "本文", "embargo": "0001-01-01T00:00:00+09:00"}, "1.embargo"),
        ({"body": "本文", "embargo": 5}, "1.embargo"),
        ({"body": "本文", "version": 2**63}, "1.version"),
        ({"body": ["本文"]}, "1.body"),
        (None, "1"),
    ],
)
def test_one_bad_article_is_named_and_none_of_its_list_is_stored(cms, second, field):
    response = cms.post("articles/", [QUAKE, second])
    assert refusal(response) == (400, "invalid")
    assert field in response.json()["fields"]
    assert not Article.objects.exists()


def test_a_list_may_be_as_long_as_the_limit_and_no_longer(cms):
    many = [QUAKE | {"id": f"a{n}"} for n in range(limits.MAX_ARTICLES + 1)]
    assert refusal(cms.post("articles/", many)) == (400, "invalid")
    assert outcomes(cms, many[1:]) == ["new"] * limits.MAX_ARTICLES


def test_the_list_is_searched_and_filtered_like_the_queue(cms, add_article, editor):
    add_article("old")
    finish(claims.claim_next(editor))
    add_article("ａｂｃ", body="北瀬市で火事。", is_urgent=True)
    cms.post("articles/", {"id": "en", "body": "A fire broke out in the harbour."})
    since = cms.get("articles/en/").json()["received_at"]
    for query, expected in {
        "": ["en", "ａｂｃ", "old"],
        "q=ABC+火事": ["ａｂｃ"],
        "state=published": ["old"],
        "state=waiting&urgent=false": ["en"],
        "state=waiting&language=ja": ["ａｂｃ"],
        f"state=waiting&since={since}": ["en"],
        "language=ja": ["ａｂｃ", "old"],
        f"since={since}": ["en"],
    }.items():
        assert cms.results(f"articles/?size=1&{quote(query, safe='=&+')}", "id") == expected


def test_paging_skips_and_repeats_nothing_while_articles_come_and_change(cms, add_article):
    for key in "abc":
        add_article(key)
    first = cms.get("articles/?size=1").json()
    add_article("d")
    add_article("a", body="続報。")
    assert cms.results(first["next"], "id") == ["b", "a"]


@pytest.mark.parametrize("address", ["articles/a1/", "revisions/?article=a1", "drafts/"])
def test_reading_a_text_is_a_sighting_and_listing_headlines_is_not(cms, add_article, address):
    add_article()
    assert "3人" not in cms.get("articles/").content.decode()
    assert not ArticleView.objects.exists()
    assert "3人" in cms.get(address).content.decode()
    assert ArticleView.objects.get().user == cms.user


def test_a_file_imported_twice_makes_its_articles_once(cms):
    lines = "\n".join(json.dumps(QUAKE | {"id": key}) for key in "ab")
    for outcome in ("new", "unchanged"):
        told = cms.call("post", "imports/", lines, "application/x-www-form-urlencoded").json()
        assert told["results"] == [{"id": key, "outcome": outcome} for key in "ab"]


def test_a_files_format_and_encoding_are_told_from_its_content(cms):
    table = "ID,見出し,本文\r\na,地震,髙橋さんが話した。\r\n".encode("cp932")
    assert cms.call("post", "imports/", table).json()["format"] == "CSV"
    assert cms.get("articles/a/").json()["body"] == "髙橋さんが話した。"
    feed = (
        '<rss version="2.0"><channel><item><guid>b</guid><description>地震。</description></item>'
        "<item><guid>picture</guid><title>写真</title></item></channel></rss>"
    )
    told = cms.call("post", "imports/", feed.encode(), "text/csv").json()
    assert (told["results"], len(told["skipped"])) == ([{"id": "b", "outcome": "new"}], 1)


def test_a_bad_file_is_refused_with_the_place_and_a_form_with_advice(cms):
    response = cms.call("post", "imports/", json.dumps(QUAKE) + '\n{"id": \n', "text/plain")
    assert refusal(response) == (400, "malformed")
    assert "2" in response.json()["detail"]
    assert refusal(cms.post("imports/")) == (400, "malformed")
    form = cms.call("post", "imports/", json.dumps(QUAKE), "multipart/form-data; boundary=x")
    assert refusal(form) == (415, "unsupported_media_type")
    assert not Article.objects.exists()


def test_one_file_is_imported_at_a_time(cms):
    with limits.IMPORTING:
        assert refusal(cms.post("imports/", QUAKE)) == (429, "busy")
    assert cms.post("imports/", QUAKE).status_code == 200


def test_another_story_under_a_known_id_updates_it_with_a_warning(cms, slots):
    assert cms.post("articles/", WATER | {"id": "1"}).json()["results"][0].keys() == {
        "id",
        "outcome",
    }
    [sent] = cms.post("articles/", MAYOR | {"id": "1"}).json()["results"]
    file = json.dumps(QUAKE | {"id": "1"})
    answer = cms.call("post", "imports/", file, **{"Accept-Language": "ja"})
    for receipt in (sent, *answer.json()["results"]):
        assert (receipt["outcome"], "nearly nothing" in receipt["warning"]) == ("updated", True)


def test_html_is_stored_as_its_text(cms, slots):
    sent = {"body": "<p>一</p><p>二</p>"}
    assert outcomes(cms, sent) + outcomes(cms, sent) == ["new", "unchanged"]
    assert Article.objects.get().revisions.get().body == "一\n二"
    assert cms.post("articles/", {"body": "<p></p>"}).status_code == 400


def test_a_link_and_a_section_are_kept_until_they_are_changed_or_emptied(cms):
    def send(**fields):
        [receipt] = cms.post("articles/", {"id": "s", **fields}).json()["results"]
        found = cms.get("articles/s/").json()
        return receipt["outcome"], found["revision"], found["url"], found["section"]

    link = "https://news.example/1"
    assert send(body="地震。", url=link, section="社会") == ("new", 1, link, "社会")
    assert send(body="地震。", url=None) == ("unchanged", 1, link, "社会")
    assert send(section="政治") == ("restated", 1, link, "政治")
    assert send(body="地震。", url="") == ("restated", 1, "", "政治")
    assert [cms.results(f"articles/?section={name}", "id") for name in ("政治", "x")] == [["s"], []]
    refused = cms.post("articles/", {"id": "s", "url": "javascript:1", "section": "\x07"})
    assert refused.json()["fields"].keys() == {"url", "section"}
