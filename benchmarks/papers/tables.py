"""Trials as a Markdown table, and as histograms of length."""

from collections import Counter
from collections.abc import Sequence
from html import escape

from benchmarks.papers.trials import Trial
from summarizer.evaluation.report import compare, length_variance, means

_HEAD = (
    "| System | R-1 R | R-2 R | R-L R | R-1 F | R-2 F | R-L F | Var | %over | ms "
    "| R-L R against baseline | %over against baseline |\n|---|" + "--:|" * 11
)
_REACH = 12
"""Histograms end this far from the wanted length. Their outer bars hold all that lies beyond."""
_BAR, _HEIGHT, _COLUMNS = 9, 60, 3


def table(trials: Sequence[Trial]) -> str:
    by_name = {trial.name: trial for trial in trials}
    return "\n".join([_HEAD, *(_row(trial, by_name.get(trial.baseline or "")) for trial in trials)])


def _row(trial: Trial, baseline: Trial | None) -> str:
    mean = means(trial.shares)
    var = length_variance((w.length for w in trial.written), (w.wanted for w in trial.written))
    cells = [
        trial.name,
        *(f"{mean[f'rouge{n}_{part}']:.1f}" for part in ("recall", "f") for n in "12L"),
        f"{var:.4f}",
        f"{mean['over']:.1f}",
        "" if trial.seconds is None else f"{1000 * trial.seconds:.0f}",
    ]
    for name in ("rougeL_recall", "over"):
        if baseline:
            before, after, low, high = compare(baseline.shares, trial.shares, name)
        cells.append(f"{after - before:+.1f} ({low:+.1f}, {high:+.1f})" if baseline else "")
    return f"| {' | '.join(cells)} |"


def histograms(trials: Sequence[Trial], references: Sequence[int], title: str) -> str:
    """An SVG of each system's lengths less the wanted one. `references` are such differences."""
    series = {"References": list(references)} | {
        (f"{trial.name}, in words" if trial.counts_words else trial.name): [
            w.length - w.wanted for w in trial.written
        ]
        for trial in trials
    }
    wide, high = (2 * _REACH + 1) * _BAR + 30, _HEIGHT + 50
    panels = [
        f'<g transform="translate({15 + i % _COLUMNS * wide} {50 + i // _COLUMNS * high})">'
        f"{_panel(name, excesses)}</g>\n"
        for i, (name, excesses) in enumerate(series.items())
    ]
    size = f"{_COLUMNS * wide} {35 + -(-len(panels) // _COLUMNS) * high}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size}" font-family="sans-serif" '
        f'font-size="11">\n<rect width="100%" height="100%" fill="#fff"/>'
        f'<text x="15" y="20" font-size="13">{escape(title)}</text>\n{"".join(panels)}</svg>\n'
    )


def _panel(name: str, excesses: list[int]) -> str:
    counts = Counter(max(-_REACH, min(_REACH, excess)) for excess in excesses)
    tallest = max(counts.values())
    parts = [f'<text y="-6">{escape(name)} (peak {100 * tallest / len(excesses):.0f}%)</text>']
    for excess, number in sorted(counts.items()):
        height, colour = _HEIGHT * number / tallest, "#c2410c" if excess > 0 else "#4b7bb5"
        parts.append(
            f'<rect x="{(excess + _REACH) * _BAR}" y="{_HEIGHT - height:.1f}" width="{_BAR - 1}" '
            f'height="{height:.1f}" fill="{colour}"/>'
        )
    parts.append(f'<path d="M0 {_HEIGHT}h{(2 * _REACH + 1) * _BAR}" stroke="#777"/>')
    for excess, label in ((-_REACH, f"≤−{_REACH}"), (0, "0"), (_REACH, f"≥+{_REACH}")):
        x = (excess + _REACH + 0.5) * _BAR
        parts.append(f'<text x="{x}" y="{_HEIGHT + 13}" text-anchor="middle">{label}</text>')
    return "".join(parts)
