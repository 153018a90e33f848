"""What the tests of the readers share."""

import io
import json
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pytest

from editorapp.articles.formats.reading import read
from summarizer.errors import InputError

SAMPLES = Path(__file__).with_name("samples")
TITLE = "髙﨑市でⅢ号機①が停止"
BODY = "髙﨑市の発電所で12日、Ⅲ号機①が止まった。\nけが人はなく、A&B社が原因を調べている。"
ISSUED, EMBARGO = datetime(2026, 1, 12, tzinfo=UTC), datetime(2099, 1, 31, tzinfo=UTC)


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def reading(content):
    if isinstance(content, dict | list):
        content = json.dumps(content, ensure_ascii=False, indent=1)
    return read(content.encode() if isinstance(content, str) else content, "file")


def only(content):
    [item] = reading(content).items
    return item


def texts(content):
    return [(item.id, item.title, item.body) for item in reading(content).items]


def refusal(content):
    with pytest.raises(InputError) as caught:
        reading(content)
    return str(caught.value)


def workbook(*sheets, adjust=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"面{number}")
        for row in rows:
            sheet.append(row)
    if adjust:
        adjust(book)
    book.save(file := io.BytesIO())
    return file.getvalue()
