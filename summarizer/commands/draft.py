"""Write one draft for each article, as JSON lines."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from summarizer.commands import arguments
from summarizer.corpus import article_in
from summarizer.decoding.brief import Brief
from summarizer.errors import InputError
from summarizer.jsonlines import read_rows
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.counting import Rule, count
from summarizer.text.form import SEPARATORS, Form


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=arguments.limit,
        required=True,
        metavar="N",
        help="characters: a headline up to 30, sentences above",
    )
    arguments.add_rule(parser)
    parser.add_argument(
        "--prefix", type=arguments.line, default="", metavar="TEXT", help="start with this text"
    )
    parser.add_argument(
        "--keep",
        type=arguments.word,
        action="append",
        default=[],
        metavar="WORD",
        help="include this word; may be repeated",
    )
    parser.add_argument(
        "--model", type=Path, default=STARTER, metavar="DIR", help="default: the starter model"
    )
    parser.add_argument(
        "--free", action="store_true", help="the paper's decoding, which may pass the limit"
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="JSON lines: id, title, body")


def run(options: Namespace) -> int:
    brief = _brief(options)
    rows = list(read_rows(options.file))
    if not rows:
        raise InputError(f"{options.file}: the file has no rows.")
    ids, articles = [row.id for row in rows], [article_in(row) for row in rows]
    files = read_folder(options.model)

    from summarizer.decoding.drafter import Drafter

    outcomes = Drafter.load(files).draft(articles, **vars(brief), free=options.free)
    status = 0
    with tqdm(outcomes, total=len(rows), desc="Drafting", unit=" articles") as bar:
        for outcome, row, id_ in zip(bar, rows, ids, strict=True):
            result: dict[str, object]
            if outcome.text is None:
                result = {"id": id_, "text": None, "length": None, "error": outcome.error}
                tqdm.write(f"error: {row.error(outcome.error)}", file=sys.stderr)
                status = 1
            else:
                result = {
                    "id": id_,
                    "text": outcome.text,
                    "length": count(outcome.text, brief.rule),
                }
            line = json.dumps(result, ensure_ascii=False)
            if sys.stdout.isatty():
                tqdm.write(line)  # Keeps the bar below the results.
            else:
                print(line, flush=True)
    return status


def _brief(options: Namespace) -> Brief:
    limit = options.limit
    brief = Brief(
        limit, Form.for_limit(limit), Rule(options.rule), options.prefix, tuple(options.keep)
    )
    if options.free and (brief.prefix or brief.keep):
        raise InputError("--free has no constraints, so it cannot go with --prefix or --keep.")
    if brief.prefix.startswith(tuple(SEPARATORS)):
        raise InputError("--prefix cannot start with a space or punctuation.")
    if brief.shortest > limit:
        raise InputError(
            f"--prefix and --keep need {brief.shortest:g} characters, and the limit is {limit}."
        )
    return brief
