"""Write one draft for each article, as JSON lines."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from summarizer.api import checked_request, constraints_for, require_japanese
from summarizer.atomic import write_atomically
from summarizer.commands import arguments, model_options
from summarizer.corpus import article_in, read_corpus
from summarizer.decoding.constraints import DraftConstraints
from summarizer.errors import InputError
from summarizer.evaluation.mixture_page import ShadedDraft, render_page
from summarizer.models.folder import PRETRAINED, SERVED
from summarizer.models.names import kind_named
from summarizer.models.pretrained import PretrainedBase
from summarizer.text.counting import count
from summarizer.text.language import Language


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=arguments.limit_or_half,
        required=True,
        metavar="N",
        help="characters: a headline up to 30 (in English, 100), sentences above; "
        "with --rule width, also a half such as 13.5",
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
        "--model", default="starter", help=f"{model_options.NAMES} (default: starter)"
    )
    model_options.add_arguments(parser)
    arguments.add_verifier(parser, "let the verifier choose among the candidates")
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
    request = _request(options)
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
    language = model_options.language_of(options, articles)
    if kind := kind_named(options.model):  # Before any download.
        _check_model(options, kind, language)
    [files] = model_options.find_models([options.model], language, options)
    _check_model(options, files.kind, files.language)
    constraints = constraints_for(files, request)
    provenance = {"revision": PretrainedBase.of(files).revision} if files.kind == PRETRAINED else {}

    from summarizer.backends.loading import load_backend
    from summarizer.backends.pointer.backend import PointerBackend
    from summarizer.backends.pointer.mixtures import mixtures
    from summarizer.decoding.drafter import Drafter

    backend = load_backend(files)
    outcomes = Drafter(backend, arguments.verifier_of(options)).draft(articles, **vars(constraints))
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
                    "length": count(outcome.text, constraints.rule),
                }
            result |= provenance
            if outcome.fallback and outcome.text is not None:
                result["fallback"] = outcome.fallback
                notice = row.error(f"{outcome.fallback.english} The local model stood in.")
                tqdm.write(f"warning: {notice}", file=sys.stderr)
            if options.html and outcome.candidate and isinstance(backend, PointerBackend):
                words, shares = mixtures(backend.network, article, constraints, outcome.candidate)
                result["mixture"] = round(fmean(shares), 3)
                shaded.append(ShadedDraft(id_, article, words, shares))
            elif options.html:
                shaded.append(ShadedDraft(id_, article, [], [], outcome.error))
            arguments.print_result(json.dumps(result, ensure_ascii=False))
    if options.html:
        write_atomically(options.html, render_page(shaded, backend.language).encode())
    return status


def _request(options: Namespace) -> DraftConstraints:
    if options.free and (options.prefix or options.keep or arguments.wants_verifier(options)):
        raise InputError(
            "--free has no constraints and makes no choice, "
            "so it cannot go with --prefix, --keep or --verify."
        )
    request = checked_request(
        options.limit, rule=options.rule, prefix=options.prefix, keep=tuple(options.keep)
    )
    return replace(request, copy_target=options.copy_target, free=options.free)


def _check_model(options: Namespace, kind: str, language: Language) -> None:
    if kind in (PRETRAINED, SERVED) and (options.html or options.copy_target):
        raise InputError(
            f"{options.model}: --html and --copy-target need one of Tanzaku's own networks, "
            "which choose between copying and generating each word."
        )
    if arguments.wants_verifier(options):
        require_japanese(options.model, language)
