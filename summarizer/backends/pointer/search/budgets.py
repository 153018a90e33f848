"""The lengths that a network is asked for."""

import math

import numpy as np

from summarizer.backends.base import Budget
from summarizer.backends.pointer.features import lengths
from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.passage import Passage
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.counting import count
from summarizer.text.form import Form

# How far below the limit exact budgets lie. There are fewer while an editor is waiting.
_SHORTFALLS = {
    Form.HEADLINE: (0, 1, 2, 3, 4, 5, 6, 7, 8),
    Form.SENTENCES: (0, 1, 2, 3, 4, 5, 6, 8, 10),
}
_FEWER_SHORTFALLS = {Form.HEADLINE: (0, 1, 2, 4), Form.SENTENCES: (1, 5, 8)}
_OVERLENGTH_BUDGETS = 9


def source_length(passage: Passage, constraints: DraftConstraints) -> int:
    """Return the length of all that the article has to say."""
    longest = max(sum(lengths(part, constraints.rule)) for part in passage)
    return longest + (constraints.form == Form.SENTENCES)


def budgets_for(
    passage: Passage, constraints: DraftConstraints, architecture: Architecture
) -> list[Budget]:
    """Return one budget for each beam, and none for a draft that could only be padded."""
    limit, available = constraints.limit, source_length(passage, constraints)
    if constraints.free:
        return [Budget(int(limit))]
    if constraints.least:
        spread = np.linspace(limit, math.ceil(constraints.least), _OVERLENGTH_BUDGETS)
        budgets = dict.fromkeys(Budget(round(length)) for length in spread)
        return list(budgets) if available >= constraints.least else []
    if not constraints.shorten:  # Never more than it was trained to write.
        available = min(available, architecture.longest)
    available += int(count(constraints.prefix, constraints.rule))
    top = min(math.ceil(limit), available)
    shortest = max(1, int(constraints.shortest))
    if architecture.knows_limits and not constraints.shorten:
        # A network counts in whole cells, so for 13.5 it is told both 13 and 14.
        tops = sorted({min(int(limit), top), top})
        return [Budget(max(shortest, length), is_limit=True) for length in tops]
    shortfalls = (_FEWER_SHORTFALLS if constraints.is_guided else _SHORTFALLS)[constraints.form]
    return [Budget(max(shortest, top - shortfall)) for shortfall in shortfalls]
