"""How well the verifier's probabilities agree with held-out verdicts."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from summarizer.verifier.verdicts import Assessment, Verdict

MAX_FALSE_POSITIVE_RATE = 0.07
"""The share of good texts that may get a warning from the verifier. The rules add their own."""


def validation_scores(
    assessments: Sequence[Assessment], verdicts: Sequence[Verdict]
) -> dict[str, float]:
    """Return the loss, AUCs and warning rates.

    There must be good and wrong texts. `warn_above` is the threshold for the `warned` shares.
    """
    labels = np.array(verdicts)
    own = [getattr(one, verdict) for one, verdict in zip(assessments, verdicts, strict=True)]
    doubt = np.array([one.wrong + one.garbled for one in assessments])
    good = np.array([one.good for one in assessments])
    is_good, is_wrong = labels == Verdict.GOOD, labels == Verdict.WRONG
    threshold = np.quantile(doubt[is_good], 1 - MAX_FALSE_POSITIVE_RATE)
    scores = {
        "loss": -np.log(own).mean(),
        "auc_good": auc(good[is_good], good[~is_good]),
        "auc_wrong": auc(doubt[is_wrong], doubt[is_good]),
        "warn_above": threshold,
        **{f"warned_{v}": (doubt[labels == v] > threshold).mean() for v in Verdict if v in labels},
    }
    return {name: round(float(value), 4) for name, value in scores.items()}


def auc(higher: NDArray[np.float64], lower: NDArray[np.float64]) -> float:
    """Return the probability that a `higher` value is above a `lower` one. A tie counts half."""
    return float((np.sign(higher[:, None] - lower).mean() + 1) / 2)
