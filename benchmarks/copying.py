"""The trade-off between overlap with the article and ROUGE, as `--copy-target` rises."""

import argparse
from pathlib import Path
from statistics import fmean

from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.mixtures import mixtures
from summarizer.corpus import read_examples
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.evaluation import report
from summarizer.evaluation.rouge import scored_words
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.form import Form

_SIZES = ("2", "5", "10", "25")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.copying", description=__doc__)
    parser.add_argument("file", type=Path, help="articles with summaries")
    parser.add_argument("--model", type=Path, default=STARTER)
    parser.add_argument("--limit", type=int, default=54)
    parser.add_argument("--targets", type=float, nargs="+", default=[0.2, 0.3, 0.4, 0.6, 0.8])
    parser.add_argument("--free", action="store_true", help="the paper's decoding and penalty")
    options = parser.parse_args()
    backend, limit = PointerBackend.load(read_folder(options.model)), options.limit
    drafter = Drafter(backend)
    language = drafter.language
    examples = read_examples(options.file, language, limit)
    articles, references = [e.article for e in examples], [e.references[0] for e in examples]

    def overlaps(pairs: list[report.Pair]) -> list[str]:
        found = report.overlap(pairs, limit, language)
        length = fmean(report.length(pair.draft) for pair in pairs)
        new = fmean(
            word not in pair.article.text for pair in pairs for word in scored_words(pair.draft)
        )
        return [
            f"{length:.1f}",
            f"{100 * new:.1f}",
            *("" if found[n] is None else f"{found[n]:.1f}" for n in _SIZES),
        ]

    head = ["Target", "Mean mixture", "Drafts changed", "ROUGE-L F", "Against 0", "METEOR"]
    _print([*head, "Length", "New words", *(f"{n}-grams" for n in _SIZES)])
    _print(["---"] + ["--:"] * (len(head) + 1 + len(_SIZES)))
    usual: list[tuple[str, report.Metrics]] = []
    for target in (0, *options.targets):
        constraints = DraftConstraints(
            limit, Form.for_limit(limit, language), copy_target=target, free=options.free
        )
        outcomes = list(drafter.draft(articles, **vars(constraints)))
        texts = [outcome.text or "" for outcome in outcomes]
        pairs = list(map(report.Pair, articles, references, texts))
        rows = [report.draft_metrics(pair, limit, language) for pair in pairs]
        usual = usual or list(zip(texts, rows, strict=True))
        before, after, low, high = report.compare([row for _, row in usual], rows, "rougeL_f")
        mixture = fmean(
            fmean(mixtures(backend.network, article, constraints, outcome.candidate)[1])
            for article, outcome in zip(articles, outcomes, strict=True)
            if outcome.candidate
        )
        changed = fmean(old != new for (old, _), new in zip(usual, texts, strict=True))
        _print(
            [
                *(f"{target:g}", f"{mixture:.2f}", f"{changed:.0%}", f"{after:.1f}"),
                f"{after - before:+.1f} ({low:+.1f}, {high:+.1f})" if target else "",
                *(f"{report.means(rows)['meteor']:.1f}", *overlaps(pairs)),
            ]
        )
    own = list(map(report.Pair, articles, references, (r.text for r in references)))
    _print(["References", *[""] * (len(head) - 1), *overlaps(own)])
    print(f"\n`{report.signature(language, limit, has_intervals=True)}`")


def _print(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
