"""Examples from English articles that have only a headline and a body."""

import re
import zlib
from pathlib import Path

from summarizer.corpus import Article, Example, Reference, article_in, read_corpus
from summarizer.text import english
from summarizer.text.form import Form

HEADLINE_LIMIT, SUMMARY_LIMIT = 60, 160
_PARTS = ("test",) * 6 + ("valid",) * 3 + ("train",) * 11
_DATELINE = re.compile(r"\A\w+day, \w+ \d+, \d{4}\s+")


def split(path: Path) -> dict[str, list[Example]]:
    """Split by a hash of the id. The model gets the body, and the headline is the reference."""
    parts: dict[str, list[Example]] = {part: [] for part in _PARTS}
    for row in read_corpus(path):
        title, body = article_in(row)
        part = _PARTS[zlib.crc32(str(row.id).encode()) % len(_PARTS)]
        parts[part].append(Example(Article("", body), (Reference(title, Form.HEADLINE),)))
    return parts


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
