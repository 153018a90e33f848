"""Whether two systems differ on the same articles."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES, SEED = 10_000, 0
_AT_ONCE = 500


class Difference(NamedTuple):
    """Percentages. The 95% interval is of candidate less current."""

    current: float
    candidate: float
    low: float
    high: float


def paired_bootstrap(
    pairs: Sequence[tuple[float, float]], articles: Sequence[object]
) -> Difference:
    """Whole articles are resampled, since an article's summaries succeed and fail together."""
    groups: dict[object, list[float]] = defaultdict(list)
    for (before, after), article in zip(pairs, articles, strict=True):
        groups[article].append(after - before)
    sums, sizes = np.array([(sum(group), len(group)) for group in groups.values()]).T
    rng, means = np.random.default_rng(SEED), []
    for _ in range(RESAMPLES // _AT_ONCE):
        drawn = rng.integers(len(groups), size=(_AT_ONCE, len(groups)))
        means.append(sums[drawn].sum(1) / sizes[drawn].sum(1))
    interval = np.percentile(means, [2.5, 97.5])
    return Difference(*(100 * float(value) for value in (*np.mean(pairs, axis=0), *interval)))
