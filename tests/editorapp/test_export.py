import codecs
import csv
import io
import re
from datetime import datetime

import pytest

from editorapp.articles.models import Article
from editorapp.desk import claims
from editorapp.desk.models import Claim, Edit
from editorapp.studies.exports.daily import COLUMNS
from tests.files import ROOT


@pytest.fixture
def download(admin_client, add_article, editor):
    add_article(drafts={17: "あ" * 18})
    claims.claim_next(editor)

    def rows(**days):
        data = b"".join(admin_client.get("/timings/edits.csv", days).streaming_content)
        assert data.startswith(codecs.BOM_UTF8)
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))

    return rows


def test_a_row_has_the_draft_the_final_text_and_how_they_differ(download):
    Edit.objects.update(text="あ" * 15 + "か\u3099", edit_seconds=4.12345, final_readability=5)
    drafted, undrafted = download()
    expected = {
        "editor": "editor",
        "article": "a1",
        "slot": "17",
        "state": "open",
        "draft_length": "18",
        "draft_over": "1",
        "final_length": "16",
        "edit_distance": "3",
        "edit_seconds": "4.123",
        "final_readability": "5",
        "draft_readability": "",
    }
    assert {name: drafted[name] for name in expected} == expected
    assert [undrafted[name] for name in ("draft", "draft_over", "edit_distance")] == ["", "", ""]


def test_a_row_ends_with_the_link_and_the_section(download):
    Article.objects.update(url="https://news.example/1", section="社会")
    last = list(download()[0].items())[-2:]
    assert last == [("url", "https://news.example/1"), ("section", "社会")]


@pytest.mark.parametrize(("utc", "day"), [("14:59:59", "2026-03-01"), ("15:00:00", "2026-03-02")])
def test_days_are_those_of_tokyo(download, utc, day):
    Claim.objects.update(finished_at=datetime.fromisoformat(f"2026-03-01T{utc}Z"))
    for asked in ("2026-03-01", "2026-03-02"):
        assert len(download(first=asked, last=asked)) == (2 if asked == day else 0)
    assert re.fullmatch(rf"{day}T.*\+09:00", download()[0]["ended_at"])


@pytest.mark.parametrize("text", ["=1+1", "-5度", "＝1", " =1", "'引用'"])
def test_text_stays_text_in_a_spreadsheet_and_can_be_read_back(download, text):
    Edit.objects.update(text=text)
    assert download()[0]["final"] == f"'{text}"


@pytest.mark.parametrize(
    ("days", "error"),
    [({"first": "03/01"}, "valid date"), ({"first": "2026-03-02", "last": "2026-03-01"}, "before")],
)
def test_a_bad_range_is_explained(admin_client, days, error):
    response = admin_client.get("/timings/edits.csv", days)
    assert response.status_code == 400
    assert error in response.text


def test_the_manual_describes_every_column():
    manual = (ROOT / "docs/timings.md").read_text(encoding="utf-8")
    assert [name for name in COLUMNS if f"`{name}`" not in manual] == []
