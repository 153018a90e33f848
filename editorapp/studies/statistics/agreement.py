"""Inter-rater agreement."""

from collections.abc import Iterable, Sequence

import numpy as np
import scipy


def ordinal_alpha(units: Iterable[Sequence[int]]) -> float | None:
    """Return Krippendorff's ordinal α of each text's scores, or `None` if it is undefined."""
    pairable = [scores for scores in units if len(scores) > 1]
    values = [score for scores in pairable for score in scores]
    if len(pairable) < 2 or len(set(values)) < 2:
        return None
    # The ordinal distance of two scores is the difference of their mid-ranks.
    ranks = scipy.stats.rankdata(values)
    by_unit = np.split(ranks, np.cumsum([len(scores) for scores in pairable])[:-1])
    within = sum(len(unit) * unit.var(ddof=1) for unit in by_unit) / len(ranks)
    return float(1 - within / ranks.var(ddof=1))
