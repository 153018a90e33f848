"""Running models on held-out cases, for the gate."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from summarizer.backends.base import Trainable
from summarizer.backends.loading import load_trainable
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.evaluation.cases import Case
from summarizer.evaluation.gate import Attempt
from summarizer.models.folder import PRETRAINED, ModelFiles
from summarizer.text.house_words import HouseWord
from summarizer.verifier.verdicts import Assessor

ProgressCallback = Callable[[int, int], object]
"""Called with how much is done, and the total."""


def evaluate(
    models: Sequence[ModelFiles],
    cases: Sequence[Case],
    report: ProgressCallback = lambda done, total: None,
) -> list[list[Attempt]]:
    """Return each model's attempt at each case. Models are loaded as a worker would load them."""
    attempts: list[dict[int, Attempt]] = [{} for _ in models]
    networks = {files: load_trainable(files) for files in models if files.kind != PRETRAINED}
    house_words = [word for backend in networks.values() for word in backend.house_words]
    for files, found in zip(models, attempts, strict=True):
        # A pretrained model has no house words, and two may not fit in memory.
        for number, attempt in _attempts(
            networks.get(files) or load_trainable(files), cases, house_words
        ):
            found[number] = attempt
            report(sum(map(len, attempts)), len(models) * len(cases))
    return [[found[number] for number in range(len(cases))] for found in attempts]


def with_verdicts(
    verifier: Assessor,
    cases: Sequence[Case],
    attempts: Sequence[Sequence[Attempt]],
    report: ProgressCallback = lambda done, total: None,
) -> list[list[Attempt]]:
    """Return the attempts with the verifier's opinion of each draft."""
    drafts: dict[Article, set[str]] = defaultdict(set)
    for own in attempts:
        for case, attempt in zip(cases, own, strict=True):
            drafts[case.article].add(attempt.ordinary_draft or attempt.draft)
    wrong = {}
    for done, (article, texts) in enumerate(drafts.items(), 1):
        ordered = sorted(texts)
        for text, assessment in zip(ordered, verifier.assess(article, ordered), strict=True):
            wrong[article, text] = assessment.wrong if text else 0
        report(done, len(drafts))
    return [
        [
            attempt._replace(wrong=wrong[case.article, attempt.ordinary_draft or attempt.draft])
            for case, attempt in zip(cases, own, strict=True)
        ]
        for own in attempts
    ]


def _attempts(
    backend: Trainable, cases: Sequence[Case], house_words: Sequence[HouseWord]
) -> Iterator[tuple[int, Attempt]]:
    by_slot: dict[DraftConstraints, list[int]] = defaultdict(list)
    for number, case in enumerate(cases):
        by_slot[case.constraints].append(number)
    drafter = Drafter(backend)
    for constraints, numbers in by_slot.items():
        articles, texts = [cases[n].article for n in numbers], [cases[n].text for n in numbers]
        missed = backend.missed(articles, [constraints] * len(numbers), texts, house_words)
        usual = drafter.draft_each(articles, [constraints])
        free = drafter.draft_each(articles, [replace(constraints, free=True)])
        for number, [draft], [free_draft], share in zip(numbers, usual, free, missed, strict=True):
            ordinary = draft.candidate.without_house_words if draft.candidate else ""
            yield number, Attempt(draft.text or "", free_draft.text or "", share, ordinary)
