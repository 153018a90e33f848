"""Things that senders do, which the specifications leave open."""

from datetime import datetime

import pytest

from editorapp.articles.formats.dates import parse_datetime
from editorapp.articles.incoming import Notice, WireStatus
from editorapp.articles.models import Status
from summarizer.text.markup import from_html, from_text
from tests.formats.steps import EMBARGO, only, reading, refusal
from tests.formats.test_wires import component, g2, newsml, rss


@pytest.mark.parametrize("name", ["解禁時間", "Embargo Date"])
def test_an_embargo_is_read_under_its_usual_names(name):
    assert only(f"本文,{name}\n地震。,2099/1/31 9:00").wire_status == WireStatus(embargo=EMBARGO)


@pytest.mark.parametrize("names", ["解禁日時（UTC）,備考", "解禁日,解禁時刻"])
def test_an_embargo_in_doubt_is_never_passed_over(names):
    assert "in one column" in refusal(f"本文,{names}\n地震。,2099/1/31,9:00")


@pytest.mark.parametrize(
    ("word", "status"),
    [("配信取消", Status.CANCELLED), ("Deleted", Status.CANCELLED), ("非公開", Status.WITHHELD)],
)
def test_everyday_words_stop_an_article(word, status):
    assert only(f"id,本文,状態\na,地震。,{word}").wire_status == WireStatus(status)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("令和12年1月31日正午", "2030-01-31 12:00+09:00"),
        ("2030年1月31日 午後5時半", "2030-01-31 17:30+09:00"),
        ("2030年1月31日 午前12時", None),
    ],
)
def test_japanese_times(text, meant):
    assert parse_datetime(text) == (meant and datetime.fromisoformat(meant))


def test_items_that_share_a_link_stay_apart():
    item = (
        "<link>https://shiomi.example/news</link><title>{0}</title><description>{0}。</description>"
    )
    assert [one.body for one in reading(rss(*map(item.format, "甲乙"))).items] == ["甲。", "乙。"]


def test_a_lead_goes_with_the_text_that_follows():
    found = only(
        newsml(content=component("前文。", "Lead") + component("本記。", "Main", "見出し"))
    )
    assert (found.title, found.body) == ("見出し", "前文。\n本記。")


def test_a_later_version_with_only_a_status_releases_the_item():
    assert only(g2('<pubStatus qcode="stat:usable"/>', "", 3)) == Notice("a", WireStatus(version=3))


def test_addresses_and_quotations_keep_their_characters():
    assert from_html("<p>?a=1&copy=2 &amp; <q>無理だ</q></p>") == "?a=1&copy=2 & “無理だ”"


def test_a_wires_line_width_does_not_split_a_word():
    assert (
        from_text("\u3000強い地\n震があった。\n\u3000津波はない。")
        == "強い地震があった。\n津波はない。"
    )
    assert from_text("地震\n津波") == "地震\n津波"
