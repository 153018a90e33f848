"""Write one draft for each article, as JSON lines."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from summarizer.atomic import write_atomically
from summarizer.commands import arguments
from summarizer.corpus import article_in, read_corpus
from summarizer.decoding.brief import Brief
from summarizer.errors import InputError
from summarizer.evaluation.shading import Shaded, page
from summarizer.models.folder import STARTER, ModelFiles, read_folder
from summarizer.text.counting import Rule, count
from summarizer.text.form import SEPARATORS, Form


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=arguments.limit,
        required=True,
        metavar="N",
        help="characters: a headline up to 30 (in English, 100), sentences above",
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
    parser.add_argument(
        "--copy-target",
        type=arguments.share,
        default=0.0,
        metavar="M",
        help="the share of generation to aim for, from 0 to 1; a higher one copies less",
    )
    parser.add_argument(
        "--html",
        type=Path,
        metavar="FILE",
        help="also write a page that shades each word by how far it was generated",
    )
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="JSON lines (id, title, body), or .story files"
    )


def run(options: Namespace) -> int:
    files = read_folder(options.model)
    brief = _brief(options, files)
    if options.html and (options.html.is_dir() or not options.html.parent.is_dir()):
        raise InputError(f"{options.html}: --html needs a file name, in a folder that exists.")
    rows = list(read_corpus(options.file))
    if not rows:
        raise InputError(f"{options.file}: the file has no rows.")
    if (
        options.html
        and options.html.exists()
        and any(map(options.html.samefile, {row.path for row in rows}))
    ):
        raise InputError(f"{options.html}: --html would overwrite the articles.")
    ids, articles = [row.id for row in rows], [article_in(row) for row in rows]

    from summarizer.decoding.drafter import Drafter
    from summarizer.decoding.mixtures import mixtures

    drafter = Drafter.load(files)
    outcomes = drafter.draft(articles, **vars(brief), free=options.free)
    status, shaded = 0, []
    with tqdm(outcomes, total=len(rows), desc="Drafting", unit=" articles") as bar:
        for outcome, row, id_, article in zip(bar, rows, ids, articles, strict=True):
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
            if options.html and outcome.candidate:
                shares = mixtures(drafter, article, brief, outcome.candidate)
                result["mixture"] = round(fmean(shares), 3)
                shaded.append(Shaded(id_, article, outcome.candidate.words, shares))
            elif options.html:
                shaded.append(Shaded(id_, article, [], [], outcome.error))
            line = json.dumps(result, ensure_ascii=False)
            if sys.stdout.isatty():
                tqdm.write(line)  # Keeps the bar below the results.
            else:
                print(line, flush=True)
    if options.html:
        write_atomically(options.html, page(shaded, drafter.language).encode())
    return status


def _brief(options: Namespace, files: ModelFiles) -> Brief:
    limit, form = options.limit, Form.for_limit(options.limit, files.language)
    if isinstance(sizes := files.description.get("architecture"), dict):
        form = next((only for only in Form if only == sizes.get("only_form")), form)
    wishes = (Rule(options.rule), options.prefix, tuple(options.keep))
    brief = Brief(limit, form, *wishes, copy_target=options.copy_target)
    if options.free and (brief.prefix or brief.keep):
        raise InputError("--free has no constraints, so it cannot go with --prefix or --keep.")
    if brief.prefix.startswith(tuple(SEPARATORS)):
        raise InputError("--prefix cannot start with a space or punctuation.")
    if brief.shortest > limit:
        raise InputError(
            f"--prefix and --keep need {brief.shortest:g} characters, and the limit is {limit}."
        )
    return brief
