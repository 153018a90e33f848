"""Whether a retrained model is better than its parent. See docs/research/retraining.md."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil
from statistics import fmean
from typing import NamedTuple

from summarizer.evaluation.bootstrap import Difference, paired_bootstrap
from summarizer.evaluation.cases import Case, is_about
from summarizer.evaluation.distance import edit_rate
from summarizer.evaluation.rouge import rouge_of_texts
from summarizer.text.facts import numbers
from summarizer.text.form import fault, trails_off

MIN_ARTICLES, MAX_ARTICLES = 10, 200
_MAX_ANCHORING_BONUS = 10.0
"""The most points of ROUGE-L that a model gains from an editor's having begun with its draft."""
_FAULT_TOLERANCE = 0.03
"""A share of the cases. Any change of weights moves a few drafts across the line."""
_WRONG_TOLERANCE = 0.5
"""In points of the mean probability that a draft is wrong. A rise must be clearly beyond this."""


class Attempt(NamedTuple):
    """One model's output for one case."""

    draft: str
    """Empty if there was none."""
    free_draft: str
    """Decoded with nothing to hold it to the limit."""
    missed: float
    """The share of the summary's words that it did not predict from those before."""
    ordinary_draft: str = ""
    """The draft without house words, if it has any. A verifier would take those for changes."""
    wrong: float | None = None
    """A verifier's probability that the draft states something false."""


class Objection(StrEnum):
    TOO_FEW = "too few held-out summaries were written or changed by a person"
    UNRELATED = "most held-out summaries have little to do with their articles"
    NOT_BETTER = "it does not predict the summaries' words clearly better"
    WORSE_DRAFTS = "its drafts are clearly further from the summaries"
    BROKEN = "more of its drafts are missing or broken"
    UNKNOWN_NUMBER = "more of its drafts have a number that the article lacks"
    OVERLENGTH = "it runs over the limit more often when nothing holds it"
    LESS_FAITHFUL = "the verifier finds its drafts clearly less faithful"


@dataclass(frozen=True)
class GateResult:
    objections: list[Objection]
    cases: int
    judged: int
    """How many cases the `scores` cover: those that a person wrote, about their articles."""
    scores: dict[str, Difference]
    allowance: float
    """How far ROUGE-L may fall, because editors began some cases from the current model's draft."""
    faults: dict[Objection, tuple[int, int]]
    """How many cases have each fault, with the current model and with the candidate."""


def judge(cases: Sequence[Case], current: Sequence[Attempt], new: Sequence[Attempt]) -> GateResult:
    by_people = [i for i, case in enumerate(cases) if not case.is_machine_text]
    judged = [i for i in by_people if is_about(cases[i].text, cases[i].article, cases[i].language)]
    articles = [cases[i].article for i in judged]
    objections = []
    scores = {}
    allowance = 0.0
    if 2 * len(judged) < len(by_people):
        objections.append(Objection.UNRELATED)
    elif len(set(articles)) < MIN_ARTICLES:
        objections.append(Objection.TOO_FEW)
    else:
        for name, score in _SCORES.items():
            values = [(score(cases[i], current[i]), score(cases[i], new[i])) for i in judged]
            scores[name] = paired_bootstrap(values, articles)
        anchored = fmean(cases[i].began_as == current[i].draft != "" for i in judged)
        allowance = _MAX_ANCHORING_BONUS * anchored
        # A change as narrow as one house word touches too few summaries for the interval.
        changes = [new[i].missed - current[i].missed for i in judged]
        only_improves = min(changes) < 0 and max(changes) <= 0
        if scores["missed"].high >= 0 and not only_improves:
            objections.append(Objection.NOT_BETTER)
        if scores["rougeL_f"].high < -allowance:
            objections.append(Objection.WORSE_DRAFTS)

    pairs = [(old.wrong, own.wrong) for old, own in zip(current, new, strict=True)]
    if verified := [(old, own) for old, own in pairs if old is not None and own is not None]:
        scores["wrong"] = paired_bootstrap(verified, [case.article for case in cases])
        if scores["wrong"].low > _WRONG_TOLERANCE:
            objections.append(Objection.LESS_FAITHFUL)

    faults = {
        name: (sum(map(has_fault, cases, current)), sum(map(has_fault, cases, new)))
        for name, has_fault in _FAULTS.items()
    }
    for name, (before, after) in faults.items():
        tolerated = 0 if name == Objection.UNKNOWN_NUMBER else ceil(_FAULT_TOLERANCE * len(cases))
        if after > before + tolerated:
            objections.append(name)
    return GateResult(objections, len(cases), len(judged), scores, allowance, faults)


def _is_broken(case: Case, attempt: Attempt) -> bool:
    draft = attempt.draft
    form = case.constraints.form
    language = case.language
    return bool(fault(draft, form, language)) or trails_off(language.words(draft), form)


_SCORES: dict[str, Callable[[Case, Attempt], float]] = {
    "missed": lambda case, attempt: attempt.missed,
    "rougeL_f": lambda case, attempt: (
        rouge_of_texts(case.text, attempt.draft, case.language)["rougeL"].f
    ),
    "edit_rate": lambda case, attempt: edit_rate(attempt.draft, case.text),
}
_FAULTS: dict[Objection, Callable[[Case, Attempt], bool]] = {
    Objection.BROKEN: _is_broken,
    Objection.UNKNOWN_NUMBER: lambda case, attempt: (
        not numbers(attempt.draft) <= numbers(case.article.text)
    ),
    Objection.OVERLENGTH: lambda case, attempt: (
        not (case.constraints.fits(attempt.draft) and case.constraints.fits(attempt.free_draft))
    ),
}
