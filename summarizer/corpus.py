"""Articles and their reference summaries, from rows of a file."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from summarizer.errors import InputError
from summarizer.jsonlines import Row, read_rows
from summarizer.text.form import Form
from summarizer.text.words import fold

LONGEST_SUMMARY = 400


class Article(NamedTuple):
    title: str
    body: str

    @property
    def text(self) -> str:
        return f"{self.title}\n{self.body}"


class Reference(NamedTuple):
    text: str
    form: Form


@dataclass(frozen=True)
class Example:
    article: Article
    references: tuple[Reference, ...]


def article_in(row: Row) -> Article:
    return Article(row.text("title", required=False), row.text("body"))


def references_in(row: Row) -> dict[int | None, Reference]:
    """A row's `summaries` by limit, or its one `summary` under `None`."""
    if row.fields.get("summaries") is None:
        if "summary" not in row.fields:
            raise row.error('there is neither "summaries" nor "summary".')
        text = "".join(_summary(row, "summary", row.text("summary")).splitlines())
        return {None: Reference(text, Form.SENTENCES if text.endswith("。") else Form.HEADLINE)}
    summaries = row.fields["summaries"]
    if not isinstance(summaries, dict) or not all(key.isdecimal() for key in summaries):
        raise row.error('"summaries" must map limits to texts, as in {"17": "..."}.')
    found: dict[int | None, Reference] = {
        int(limit): Reference(_summary(row, f"summaries.{limit}", text), Form.for_limit(int(limit)))
        for limit, text in summaries.items()
        if text is not None
    }
    if not found:
        raise row.error('"summaries" is empty.')
    return found


def example_in(row: Row) -> Example:
    article = article_in(row)
    if not fold(article.text).strip():
        raise row.error("the article has no text.")
    return Example(article, tuple(references_in(row).values()))


def read_examples(path: Path) -> list[Example]:
    examples = [example_in(row) for row in read_rows(path)]
    if not examples:
        raise InputError(f"{path}: the file has no rows.")
    return examples


def _summary(row: Row, name: str, value: object) -> str:
    text = row.checked_text(name, value).strip()
    if not 0 < len(text) <= LONGEST_SUMMARY:
        raise row.error(f'"{name}" must have 1 to {LONGEST_SUMMARY} characters, not {len(text)}.')
    if not fold(text).strip():
        raise row.error(f'"{name}" has only invisible characters.')
    return text
