"""Other wordings for an editor: alternatives to a text, and a shorter form of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from rapidfuzz.distance import Indel, LCSseq

from summarizer.backends.base import Candidate, Remote
from summarizer.checks.checker import Checker
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import WIDE_BEAM_SIZE, Drafter
from summarizer.decoding.filters import Evidence
from summarizer.decoding.ranking import rank, repeated_words
from summarizer.decoding.verified import Choice, choose
from summarizer.text.form import trails_off

MIN_ALTERNATIVES, MAX_ALTERNATIVES = 3, 5
MAX_SIMILARITY = 0.8
"""Two texts really differ if they share less than this of their characters, in order."""
_ROUNDS = ((5, (1, 0.8, 0.6)), (12, (0.9, 0.7, 0.5, 0.4)))
"""A beam size, and shares of the limit to ask for. The second round is a fallback."""
_MAX_SHORTENINGS = 6
_MIN_GOOD_PROB = 0.5
"""What the verifier must give an alternative beyond the minimum number."""


def alternatives(
    drafter: Drafter, article: Article, constraints: DraftConstraints, text: str
) -> list[str]:
    """Return drafts that differ from `text` and from each other, best first.

    A model leans on the headline, so it also drafts from the body alone.
    """
    backend, language = drafter.backend, drafter.language
    evidence = Evidence(article, language, style=constraints.style)
    checker = Checker(evidence.article, language)
    views = list(dict.fromkeys([article, Article("", article.body)]))
    rounds: Sequence[tuple[int, Sequence[float]]] = _ROUNDS
    if drafter.is_remote:
        views, rounds = [article], _ROUNDS[:1]

    def reads_well(candidate: Candidate) -> bool:
        words = language.words(candidate.text)
        stutters = any(word == following for word, following in pairwise(words))
        return not (stutters or trails_off(words, constraints.form))

    def is_clean(candidate: Candidate) -> bool:
        if repeated_words(candidate.ordinary_text, evidence) or not reads_well(candidate):
            return False
        report = checker.check(candidate.ordinary_text)
        return not (report.findings or report.new_words)

    ranked: list[Candidate] = []
    for beam_size, shares in rounds:
        asked = [replace(constraints, limit=max(1, round(s * constraints.limit))) for s in shares]
        beams = backend.generate(views * len(asked), [c for c in asked for _ in views], beam_size)
        is_fallback = all(candidate.fallback for beam in beams for candidate in beam)
        if isinstance(backend, Remote) and backend.local and is_fallback:
            local = Drafter(backend.local, drafter.verifier)
            return alternatives(local, article, constraints, text)
        rankings = [rank(beam, constraints, evidence, backend.decoding) for beam in beams]
        ranked += [
            found._replace(
                text=constraints.styled(found.text), without_house_words=found.ordinary_text
            )
            for place in zip_longest(*rankings)
            for found in place
            if found
        ]
        chosen = _add_distinct([], text, ranked, is_clean, MAX_ALTERNATIVES)
        chosen = _add_distinct(chosen, text, ranked, reads_well, MIN_ALTERNATIVES)
        # With a pretrained model, another round would outlast the editor's patience.
        if len(chosen) >= MIN_ALTERNATIVES or (chosen and chosen[0].is_paraphrase):
            break
    if drafter.verifier and len(chosen) > 1:
        assessments = drafter.verifier.assess(article, [c.ordinary_text for c in chosen])
        choices = sorted(map(Choice, chosen, assessments), key=lambda c: c.assessment.cost)
        extra = [c for c in choices[MIN_ALTERNATIVES:] if c.assessment.good >= _MIN_GOOD_PROB]
        chosen = [choice.candidate for choice in choices[:MIN_ALTERNATIVES] + extra]
    return [candidate.text for candidate in chosen]


def _add_distinct(
    chosen: list[Candidate],
    present: str,
    candidates: Iterable[Candidate],
    test: Callable[[Candidate], bool],
    number: int,
) -> list[Candidate]:
    """Add candidates that pass the test and differ from all texts so far, up to `number` in all."""
    for candidate in candidates:
        texts = [present, *(other.text for other in chosen)]
        similarity = max(Indel.normalized_similarity(candidate.text, text) for text in texts)
        if len(chosen) < number and similarity < MAX_SIMILARITY and test(candidate):
            chosen = [*chosen, candidate]
    return chosen


def shortened(
    drafter: Drafter, article: Article, constraints: DraftConstraints, text: str
) -> str | None:
    """Return `text` with words left out until it fits. It loses no hedge, and little else."""
    backend = drafter.backend
    language = drafter.language
    if (styled := constraints.styled(text)) != text and constraints.fits(text):
        return styled
    text = styled
    own = Article("", text)
    constraints = replace(constraints, shorten=text)
    evidence, checker = Evidence(own, language, text), Checker(own, language)
    wider = () if drafter.is_remote else (WIDE_BEAM_SIZE,)
    for beam_size in (backend.decoding.beam_size, *wider):
        [beam] = backend.generate([article], [constraints], beam_size)
        ranked = rank(beam, constraints, evidence, backend.decoding)[:_MAX_SHORTENINGS]
        if found := [c for c in ranked if not trails_off(language.words(c.text), constraints.form)]:
            break
    else:
        return None

    def loss(candidate: Candidate) -> int:
        kept = LCSseq.similarity(candidate.text, text)
        return found.index(candidate) + len(candidate.text) - 2 * kept

    warnings = {candidate.text: len(checker.check(candidate.text).findings) for candidate in found}
    best, *others = sorted(
        (c for c in found if warnings[c.text] == min(warnings.values())), key=loss
    )
    if drafter.verifier and others:
        ordinary = Evidence(article, language, style=constraints.style).with_ordinary_text
        rounds = [[ordinary(best)], list(map(ordinary, others))]
        chosen = choose(drafter.verifier, article, rounds, constraints, backend.decoding)
        best = chosen.candidate if chosen else best
    return constraints.styled(best.text)
