"""Draft one file with several models, and compare each with the first."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

from tqdm import tqdm

from summarizer.api import check, checked_request, constraints_for
from summarizer.commands import arguments, model_options
from summarizer.corpus import Article, article_in, read_corpus, references_in
from summarizer.decoding.constraints import DraftConstraints
from summarizer.errors import InputError
from summarizer.evaluation.comparison import MEASURES, PERCENTAGES, Figure, Result, Task, compare
from summarizer.jsonlines import Row
from summarizer.models.folder import PRETRAINED, ModelFiles
from summarizer.models.pretrained import PretrainedBase
from summarizer.text.counting import count
from summarizer.text.language import Language

_FEW_ROWS = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=arguments.limit_or_half, required=True, metavar="N")
    arguments.add_rule(parser)
    parser.add_argument(
        "--model",
        action="append",
        required=True,
        help=f"{model_options.NAMES}; repeat it, with the baseline first",
    )
    model_options.add_arguments(parser)
    parser.add_argument("--free", action="store_true", help="let drafts pass the limit")
    parser.add_argument(
        "--drafts", action="store_true", help=f"show them, even for over {_FEW_ROWS} articles"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object, with the drafts"
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="articles, with summaries if any")


def run(options: Namespace) -> int:
    request = checked_request(options.limit, rule=options.rule, prefix="", keep=())
    request = replace(request, free=options.free)
    rows = list(read_corpus(options.file))
    if not rows:
        raise InputError(f"{options.file}: the file has no rows.")
    ids, articles = [row.id for row in rows], [article_in(row) for row in rows]
    language = model_options.language_of(options, articles)
    tasks = [Task(request, _reference(row, options.limit, language)) for row in rows]
    models = model_options.find_models(options.model, language, options)
    for name, files in zip(options.model, models, strict=True):
        if files.language != language:
            raise InputError(f"{name}: the model is for {files.language}, and not for {language}.")
    if not (references := sum(bool(task.reference) for task in tasks)):
        print(f"warning: no row has a summary for the limit {options.limit}.", file=sys.stderr)

    results = [
        _draft(name, files, articles, constraints_for(files, request))
        for name, files in zip(options.model, models, strict=True)
    ]
    table = compare(tasks, results, language)
    if options.json:
        described = map(_as_json, options.model, models, table, results, [ids] * len(models))
        report = {"articles": len(rows), "references": references, "models": list(described)}
        print(json.dumps(report, ensure_ascii=False))
    else:
        if options.drafts or len(rows) <= _FEW_ROWS:
            for id_, task, *own in zip(ids, tasks, *results, strict=True):
                print(id_, *_draft_lines(task, options.model, own), "", sep="\n")
        print(f"articles: {len(rows)}, with a reference: {references}")
        for name, figures in zip(options.model, table, strict=True):
            print("", name, *(_line(m, figures[m]) for m in MEASURES if m in figures), sep="\n")
    return int(not all(any(result.text for result in own) for own in results))


def _reference(row: Row, limit: float, language: Language) -> str | None:
    if not (row.fields.get("summaries") or row.fields.get("summary")):
        return None
    references = references_in(row, language)
    found = references.get(int(limit)) or references.get(None)
    return found.text if found else None


def _draft(
    name: str, files: ModelFiles, articles: Sequence[Article], constraints: DraftConstraints
) -> list[Result]:
    """Draft the articles one at a time, so that each has the seconds that an editor would wait."""
    from summarizer.decoding.drafter import Drafter

    drafter = Drafter.load(files)
    if not drafter.is_remote:  # The first draft also pays for loading dictionaries and kernels.
        next(drafter.draft_each(articles[:1], [constraints]))
    results, problems = [], Counter[str]()
    for article in tqdm(articles, name, unit=" articles"):
        started = perf_counter()
        [outcome] = next(drafter.draft_each([article], [constraints]))
        seconds = perf_counter() - started
        warnings = len(check(article, outcome.text))
        results.append(Result(outcome.text, warnings, seconds, outcome.fallback))
        if outcome.text is None:
            problems[f"{outcome.error} No draft"] += 1
        elif outcome.fallback:
            problems[f"{outcome.fallback.english} The local model stood in"] += 1
    for problem, times in problems.items():
        print(f"warning: {name}: {problem} for {times} of {len(articles)}.", file=sys.stderr)
    return results


def _as_json(
    name: str,
    files: ModelFiles,
    figures: dict[str, Figure],
    results: Sequence[Result],
    ids: Sequence[object],
) -> dict[str, Any]:
    return {
        "model": name,
        **({"revision": PretrainedBase.of(files).revision} if files.kind == PRETRAINED else {}),
        "figures": {
            measure: {key: round(v, 3) for key, v in figure._asdict().items() if v is not None}
            for measure, figure in figures.items()
        },
        "drafts": [
            {"id": id_, **result._replace(seconds=round(result.seconds, 3))._asdict()}
            for id_, result in zip(ids, results, strict=True)
        ],
    }


def _draft_lines(task: Task, names: Sequence[str], results: Sequence[Result]) -> list[str]:
    texts = [(name, r.text, r.fallback) for name, r in zip(names, results, strict=True)]
    if task.reference:
        texts.append(("reference", task.reference.replace("\n", " "), None))
    width = max(len(name) for name, _, _ in texts)
    return [
        f"  {name:<{width}} {count(text or '', task.constraints.rule):>5g}  {text or '-'}"
        + (f"  [{fallback}]" if fallback else "")
        for name, text, fallback in texts
    ]


def _line(measure: str, figure: Figure) -> str:
    digits = 2 if measure in ("warnings", "seconds") else 1
    line = f"  {measure:<14}{figure.mean:>7.{digits}f} {'%' if measure in PERCENTAGES else ' '}"
    if figure.difference is not None:
        line += f" {figure.difference:+7.{digits}f}"
    if figure.low is not None:
        line += f" (95%: {figure.low:+.{digits}f} to {figure.high:+.{digits}f})"
    return line.rstrip()
