"""The lengths that a model is asked for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from summarizer.decoding.brief import Brief
from summarizer.models.features import lengths
from summarizer.models.passage import Passage
from summarizer.text.counting import count
from summarizer.text.form import Form


class Budget(NamedTuple):
    characters: int
    is_limit: bool = False
    """"At most", and not "exactly"."""


def material(passage: Passage, brief: Brief) -> int:
    """The length of all that the article has to say."""
    longest = max(sum(lengths(part, brief.rule)) for part in passage)
    return longest + (brief.form == Form.SENTENCES)


def budgets_for(
    passage: Passage, brief: Brief, longest: int, shortfalls: Sequence[int], limits: int = 0
) -> list[Budget]:
    """Never more than the model was trained to write, or than the article has to say.

    The first `limits` of them are limits.
    """
    most = min(longest, material(passage, brief))
    top = min(brief.limit, most + int(count(brief.prefix, brief.rule)))
    least = max(1, int(brief.shortest))
    return [Budget(max(least, top - short), i < limits) for i, short in enumerate(shortfalls)]


def budgets_between(brief: Brief, number: int) -> list[Budget]:
    """Up to `number`, spread from the brief's limit down to its least length."""
    spread = np.linspace(brief.limit, math.ceil(brief.least), number)
    return list(dict.fromkeys(Budget(round(length)) for length in spread))
