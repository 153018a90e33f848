"""Whether two systems differ on the same articles."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES, SEED = 10_000, 0
_RESAMPLES_PER_CHUNK = 500


class Difference(NamedTuple):
    """Two systems' mean percentages, and the 95% interval of candidate minus current."""

    current: float
    candidate: float
    low: float
    high: float


def paired_bootstrap(
    pairs: Sequence[tuple[float, float]], articles: Sequence[object]
) -> Difference:
    """Compare two systems' paired scores by a cluster bootstrap.

    Whole articles are resampled, since an article's summaries succeed and fail together.
    """
    groups: dict[object, list[float]] = defaultdict(list)
    for (before, after), article in zip(pairs, articles, strict=True):
        groups[article].append(after - before)
    sums, sizes = np.array([(sum(group), len(group)) for group in groups.values()]).T
    rng, means = np.random.default_rng(SEED), []
    for _ in range(RESAMPLES // _RESAMPLES_PER_CHUNK):
        drawn = rng.integers(len(groups), size=(_RESAMPLES_PER_CHUNK, len(groups)))
        means.append(sums[drawn].sum(1) / sizes[drawn].sum(1))
    current, candidate = 100 * np.mean(pairs, axis=0)
    low, high = 100 * np.percentile(means, [2.5, 97.5])
    return Difference(float(current), float(candidate), float(low), float(high))
