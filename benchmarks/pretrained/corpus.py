"""Examples from English articles that have only a headline and a body."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from summarizer.corpus import Article, Example, Reference, article_in, read_corpus
from summarizer.text import english
from summarizer.text.form import Form

HEADLINE_LIMIT, SUMMARY_LIMIT = 60, 160
_PARTS = ("test",) * 6 + ("valid",) * 3 + ("train",) * 11
_SUMMARIES = Path(__file__).with_name("summaries.jsonl")
"""For the training and validation articles. A language model wrote them from each opening."""
_DATELINE = re.compile(r"\A\w+day, \w+ \d+, \d{4}\s+")


def split(path: Path) -> dict[str, list[Example]]:
    """Split by a hash of the id. The model gets the body, and the headline is the reference."""
    parts: dict[str, list[Example]] = {part: [] for part in _PARTS}
    for row in read_corpus(path):
        title, body = article_in(row)
        part = _PARTS[zlib.crc32(str(row.id).encode()) % len(_PARTS)]
        parts[part].append(Example(Article("", body), (Reference(title, Form.HEADLINE),)))
    return parts


def with_summaries(path: Path, examples: Sequence[Example]) -> list[Example]:
    """Give the examples their model-labelled summaries. One in three keeps its headline too."""
    texts = {row.id: row.text("summary") for row in read_corpus(_SUMMARIES)}
    by_body = {row.text("body"): texts[row.id] for row in read_corpus(path) if row.id in texts}
    found = []
    for number, example in enumerate(e for e in examples if e.article.body in by_body):
        summary = Reference(by_body[example.article.body], Form.SENTENCES, SUMMARY_LIMIT)
        headlines = () if number % 3 else example.references
        found.append(Example(example.article, (summary, *headlines)))
    return found


def without_dateline(body: str) -> str:
    return _DATELINE.sub("", body)


def with_lead(example: Example) -> Example:
    """Add a short first sentence as a summary, so that an adapter does not forget sentences."""
    paragraph = without_dateline(example.article.body).strip().splitlines()[0]
    lead = english.sentences(paragraph)[0]
    if len(lead) > SUMMARY_LIMIT or not lead.endswith("."):
        return example
    summary = Reference(lead, Form.SENTENCES, SUMMARY_LIMIT)
    return Example(example.article, (*example.references, summary))
