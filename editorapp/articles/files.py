"""Reading a file of articles."""

from collections import Counter
from pathlib import Path

from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import Outcome
from summarizer.corpus import article_in, read_corpus
from summarizer.errors import InputError

SAMPLES = Path(__file__).with_name("samples.jsonl")


def read_articles(path: Path) -> list[Incoming]:
    """Checks the whole file before anything is stored."""
    found: dict[str, tuple[int, Incoming]] = {}
    for row in read_corpus(path):
        title, body = article_in(row)
        if not body and path.is_dir():
            continue  # CNN/Daily Mail has some stories that are only highlights.
        key = "" if row.fields.get("id") is None else str(row.id)
        try:
            article = Incoming(title, body, key, row.fields.get("urgent") in (True, "true"))
        except ValueError as error:
            raise row.error(str(error)) from error
        line, first = found.setdefault(article.key, (row.line, article))
        if first != article:
            raise row.error(
                f'the id "{article.key}" is on line {line} with another text. '
                "Keep one, or import the newer text from a second file."
            )
    if not found:
        raise InputError(f"{path}: the file has no articles.")
    return [article for _, article in found.values()]


def describe(path: Path, outcomes: dict[str, Outcome]) -> str:
    counts = Counter(outcomes.values())
    usual = (Outcome.NEW, Outcome.UPDATED, Outcome.UNCHANGED)
    lines = [f"{path}: " + ", ".join(f"{counts[outcome]} {outcome}" for outcome in usual)]
    lines += [
        f'Skipped "{key}": this is an earlier text of it, so the later one stays current. '
        "To go back to this one, use import_articles --revert."
        for key, outcome in outcomes.items()
        if outcome == Outcome.EARLIER
    ]
    return "\n".join(lines)
