"""Score drafts against reference summaries."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from summarizer.commands import arguments
from summarizer.corpus import Reference, article_in, read_corpus, references_in
from summarizer.errors import InputError
from summarizer.jsonlines import Row, by_id, read_rows
from summarizer.text.form import Form
from summarizer.text.language import Language

_NUMBER_FORMATS = {"articles": "d", "length": ".1f", "var": ".4f"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--references", type=Path, required=True, metavar="FILE", help="articles with summaries"
    )
    parser.add_argument("--drafts", type=Path, required=True, metavar="FILE", help="id and text")
    parser.add_argument(
        "--baseline", type=Path, metavar="FILE", help="other drafts, to compare these with"
    )
    parser.add_argument(
        "--limit",
        type=arguments.limit,
        metavar="N",
        help="use the summaries for this limit, and trim drafts to it",
    )
    arguments.add_language(parser, "ja; for .story files, en")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(options: Namespace) -> int:
    from summarizer.evaluation import report  # rouge-score loads slowly

    limit, language = options.limit, arguments.language_of(options, options.references)
    references = by_id(read_corpus(options.references))
    if not references:
        raise InputError(f"{options.references}: the file has no rows.")
    asked = [(article_in(row), _reference(row, limit, language)) for row in references.values()]
    arguments.check_language(language, [article for article, _ in asked], options.references)

    def paired(rows: list[Row]) -> list[report.Pair]:
        return [report.Pair(*pair, _draft(row)) for pair, row in zip(asked, rows, strict=True)]

    def scored(pairs: list[report.Pair]) -> list[report.Metrics]:
        return [
            report.draft_metrics(p, limit, language) for p in tqdm(pairs, "Scoring", unit=" drafts")
        ]

    drafts = _read_drafts(references, options.references, options.drafts)
    others = options.baseline and paired(
        _read_drafts(references, options.references, options.baseline)
    )
    pairs = paired(drafts)
    rows, lengths = scored(pairs), [report.length(pair.draft) for pair in pairs]
    wanted = [limit or report.length(pair.reference.text) for pair in pairs]
    figures: dict[str, Any] = {
        "articles": len(pairs),
        **report.means(rows),
        "length": round(fmean(lengths), 1),
        "var": round(report.length_variance(lengths, wanted), 4),
        **_mean_mixture(drafts),
        "overlap": report.overlap(tqdm(pairs, "Overlap", unit=" drafts"), limit, language),
        "signature": report.signature(language, limit, has_intervals=bool(others)),
    }
    if others:
        baseline = scored(others)
        figures["comparison"] = {}
        for name in rows[0]:
            before, after, low, high = report.compare(baseline, rows, name)
            values = {"baseline": before, "difference": after - before, "low": low, "high": high}
            figures["comparison"][name] = {key: round(v, 1) for key, v in values.items()}
    print(json.dumps(figures) if options.json else _as_text(figures))
    return 0


def _as_text(figures: dict[str, Any]) -> str:
    shown = {name: value for name, value in figures.items() if isinstance(value, int | float)}
    shares = figures["overlap"]
    shown |= {f"overlap_{n}": shares[n] for n in ("2", "5", "10") if shares[n] is not None}
    lines = []
    for name, value in shown.items():
        style = _NUMBER_FORMATS.get(name)
        lines.append(f"{name:<16}{value:>6{style}}" if style else f"{name:<16}{value:>6.1f} %")
        if found := figures.get("comparison", {}).get(name):
            lines[-1] += "  {difference:+5.1f} (95%: {low:+.1f} to {high:+.1f})".format(**found)
    return "\n".join([*lines, f"{'signature':<16}{figures['signature']}"])


def _read_drafts(references: dict[str, Row], references_path: Path, path: Path) -> list[Row]:
    """Return the file's rows, in the order of the references."""
    drafts = by_id(read_rows(path))
    for rows, others, where in ((references, drafts, path), (drafts, references, references_path)):
        for id_, row in rows.items():
            if id_ not in others:
                raise row.error(f'the id "{id_}" is missing from {where}.')
    return [drafts[id_] for id_ in references]


def _reference(row: Row, limit: int | None, language: Language) -> Reference:
    references = references_in(row, language)
    if limit is None and len(references) == 1:
        return next(iter(references.values()))
    if limit is not None and None in references:
        if language == Language.ENGLISH:
            return references[None]
        return references[None]._replace(form=Form.for_limit(limit))
    if limit not in references:
        limits = " and ".join(map(str, references))
        raise row.error(f"the summaries are for {limits}. Choose one with --limit.")
    return references[limit]


def _draft(row: Row) -> str:
    """Return a row's draft. A missing one scores as an empty text, so it cannot lift the mean."""
    return row.text("text", required="text" not in row.fields)


def _mean_mixture(drafts: list[Row]) -> dict[str, float]:
    """Return the mean mixture coefficient, if `draft --html` recorded one for every draft."""
    values = [row.fields.get("mixture") for row in drafts if _draft(row)]
    shares = [value for value in values if isinstance(value, int | float) and 0 <= value <= 1]
    return {"mixture": round(100 * fmean(shares), 1)} if 0 < len(shares) == len(values) else {}
