"""Score drafts against reference summaries."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from summarizer.commands import arguments
from summarizer.corpus import Reference, article_in, references_in
from summarizer.errors import InputError
from summarizer.jsonlines import Row, by_id, read_rows
from summarizer.text.form import Form


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--references", type=Path, required=True, metavar="FILE", help="articles with summaries"
    )
    parser.add_argument("--drafts", type=Path, required=True, metavar="FILE", help="id and text")
    parser.add_argument(
        "--limit",
        type=arguments.limit,
        metavar="N",
        help="use the summaries for this limit, and trim drafts to it",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> int:
    from summarizer.evaluation.report import Pair, overlap, scores  # rouge-score loads slowly

    references, drafts = by_id(read_rows(options.references)), by_id(read_rows(options.drafts))
    if not references:
        raise InputError(f"{options.references}: the file has no rows.")
    _require(references, drafts, options.drafts)
    _require(drafts, references, options.references)
    pairs = [
        Pair(article_in(row), _reference(row, options.limit), _draft(drafts[id_]))
        for id_, row in references.items()
    ]
    figures = scores(tqdm(pairs, desc="Scoring", unit=" drafts"), options.limit)
    shares = overlap(tqdm(pairs, desc="Overlap", unit=" drafts"), options.limit)
    if options.json:
        print(json.dumps({"articles": len(pairs), **figures, "overlap": shares}))
        return 0
    figures |= {f"overlap_{n}": share for n in ("2", "5", "10") if (share := shares[n]) is not None}
    print(f"{'articles':<16}{len(pairs):>6}")
    for name, value in figures.items():
        print(f"{name:<16}{value:>6.1f} %")
    return 0


def _require(rows: dict[str, Row], others: dict[str, Row], other_path: Path) -> None:
    for id_, row in rows.items():
        if id_ not in others:
            raise row.error(f'the id "{id_}" is missing from {other_path}.')


def _reference(row: Row, limit: int | None) -> Reference:
    references = references_in(row)
    if limit is None and len(references) == 1:
        return next(iter(references.values()))
    if limit is not None and None in references:
        return references[None]._replace(form=Form.for_limit(limit))
    if limit not in references:
        limits = " and ".join(map(str, references))
        raise row.error(f"the summaries are for {limits}. Choose one with --limit.")
    return references[limit]


def _draft(row: Row) -> str:
    """An article that could not be drafted scores as an empty text, so it cannot lift the mean."""
    return row.text("text", required="text" not in row.fields)
