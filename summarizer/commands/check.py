"""Print the warnings that the desk would show for each text, as JSON lines."""

import json
from argparse import ArgumentParser, Namespace
from itertools import groupby
from pathlib import Path

from tqdm import tqdm

from summarizer.api import check_each
from summarizer.commands import arguments
from summarizer.corpus import article_in, read_corpus
from summarizer.errors import InputError
from summarizer.jsonlines import by_id, read_rows


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_verifier(parser, "also warn of meaning and grammar")
    parser.add_argument("articles", type=Path, metavar="ARTICLES", help="id, title and body")
    parser.add_argument("texts", type=Path, metavar="TEXTS", help="id and text; an id may repeat")


def run(options: Namespace) -> int:
    articles, rows = by_id(read_corpus(options.articles)), list(read_rows(options.texts))
    if not rows:
        raise InputError(f"{options.texts}: the file has no rows.")
    for row in rows:
        if str(row.id) not in articles:
            raise row.error(f'the id "{row.id}" is missing from {options.articles}.')
    # `draft` prints a null text for an article that it could not draft.
    asked = [
        (
            article_in(articles[str(row.id)]),
            row,
            row.text("text", required="text" not in row.fields),
        )
        for row in rows
    ]
    verifier = arguments.verifier_of(options)
    progress = tqdm(asked, "Checking", unit=" texts", delay=1)
    for article, group in groupby(progress, key=lambda request: request[0]):
        _, own, texts = zip(*group, strict=True)
        for row, findings in zip(own, check_each(article, texts, verifier), strict=True):
            warnings = [{"kind": kind, **span._asdict()} for kind, span, _ in findings]
            result = {"id": row.id, "text": row.fields["text"], "warnings": warnings}
            arguments.print_result(json.dumps(result, ensure_ascii=False))
    return 0
