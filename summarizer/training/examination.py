"""Putting models to held-out summaries, for the gate."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from summarizer.corpus import Example
from summarizer.decoding.brief import Brief
from summarizer.decoding.drafter import Drafter
from summarizer.errors import InputError
from summarizer.evaluation.cases import Case
from summarizer.evaluation.gate import Attempt
from summarizer.models.folder import ModelFiles
from summarizer.models.house_words import HouseWord
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.training.forecasts import missed_words


def examine(
    models: Sequence[ModelFiles],
    cases: Sequence[Case],
    report: Callable[[int, int], None] = lambda done, total: None,
) -> list[list[Attempt]]:
    """For each model, its attempt at each case. Models are loaded as a worker would load them."""
    attempts: list[dict[int, Attempt]] = [{} for _ in models]
    drafters = [Drafter.load(files) for files in models]
    reading = [word for drafter in drafters for word in drafter.model.vocabulary.house_words]
    for drafter, found in zip(drafters, attempts, strict=True):
        for number, attempt in _attempts(drafter, cases, reading):
            found[number] = attempt
            report(sum(map(len, attempts)), len(models) * len(cases))
    return [[found[number] for number in range(len(cases))] for found in attempts]


def _attempts(
    drafter: Drafter, cases: Sequence[Case], reading: Sequence[HouseWord]
) -> Iterator[tuple[int, Attempt]]:
    if not isinstance(model := drafter.model, PointerGenerator):
        raise InputError("The gate cannot examine the papers' networks.")
    by_brief: dict[Brief, list[int]] = defaultdict(list)
    for number, case in enumerate(cases):
        by_brief[case.brief].append(number)
    for brief, numbers in by_brief.items():
        articles = [cases[number].article for number in numbers]
        usual, free = (drafter.draft(articles, **vars(brief), free=f) for f in (False, True))
        for number, draft, free_draft in zip(numbers, usual, free, strict=True):
            example = Example(cases[number].article, (cases[number].reference,))
            [missed] = missed_words(model, [example], reading)
            yield number, Attempt(draft.text or "", free_draft.text or "", missed)
