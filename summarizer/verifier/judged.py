"""Texts with a verdict: what the verifier learns from, and is measured on."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from summarizer.checks.findings import Span
from summarizer.corpus import Article, article_in, read_corpus, references_in
from summarizer.errors import InputError
from summarizer.jsonlines import Row, by_id, read_rows
from summarizer.verifier.verdicts import Verdict


class JudgedText(NamedTuple):
    text: str
    verdict: Verdict
    fault: Span | None = None


class JudgedArticle(NamedTuple):
    article: Article
    texts: list[JudgedText]
    references: list[str]


def read_judged(
    article_files: Sequence[Path], verdict_files: Sequence[Path]
) -> list[JudgedArticle]:
    """Return the articles that have verdicts. Of two verdicts on one text, the later counts."""
    articles = by_id(row for path in article_files for row in read_corpus(path))
    judged: dict[str, dict[str, JudgedText]] = defaultdict(dict)
    for path in verdict_files:
        if not (rows := list(read_rows(path))):
            raise InputError(f"{path}: the file has no rows.")
        for row in rows:
            if str(row.id) not in articles:
                raise row.error(f'no file of articles has the id "{row.id}".')
            judged[str(row.id)][row.text("text")] = _judged_text(row)
    return [
        JudgedArticle(article_in(articles[key]), list(texts.values()), _references(articles[key]))
        for key, texts in judged.items()
    ]


def require_both_kinds(validation: Sequence[JudgedArticle]) -> None:
    if not {Verdict.GOOD, Verdict.WRONG} <= {t.verdict for one in validation for t in one.texts}:
        raise InputError("The validation texts must include good and wrong ones.")


def _judged_text(row: Row) -> JudgedText:
    text = row.text("text")
    verdict = row.text("verdict")
    words = row.text("at", required=False)
    if not text.strip():
        raise row.error('"text" is empty.')
    if verdict not in list(Verdict):
        raise row.error(f'"verdict" must be one of {", ".join(Verdict)}, not "{verdict}".')
    if (start := text.find(words)) < 0:
        raise row.error(f'"at" must quote the text, which does not have "{words}".')
    return JudgedText(text, Verdict(verdict), Span(start, start + len(words)) if words else None)


def _references(row: Row) -> list[str]:
    if not (row.fields.get("summaries") or row.fields.get("summary")):
        return []
    return [reference.text for reference in references_in(row).values()]
