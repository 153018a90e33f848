"""Other wordings for an editor: alternatives to a text, and a shorter form of it."""

from collections.abc import Callable, Iterable
from itertools import pairwise

from rapidfuzz.distance import Indel, LCSseq

from summarizer.checks.checker import Checker
from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.budgets import budgets_for
from summarizer.decoding.choice import Candidate, rank, repeated_words, without_house_words
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.search import Search
from summarizer.text.form import Form, trails_off
from summarizer.text.language import Language

FEWEST, MOST = 3, 5
MOST_ALIKE = 0.8
"""Two texts really differ if they share less than this of their characters, in order."""
_ROUNDS = {
    Form.HEADLINE: ((5, (0, 0.12, 0.3)), (12, (0.05, 0.3, 0.5))),
    Form.SENTENCES: ((3, (0.1, 0.3, 0.5)), (8, (0.1, 0.3, 0.55))),
}
"""A beam width, and how far below the limit the budgets lie. The second round is a fallback."""
_SHORTFALLS = {Form.HEADLINE: (0, 1, 2, 4), Form.SENTENCES: (0, 5)}
_WIDTHS = (5, 16)
_CONSIDERED = 6


def alternatives(drafter: Drafter, article: Article, brief: Brief, text: str) -> list[str]:
    """Drafts that differ from `text` and from each other, best first.

    The model leans on the headline, so it also drafts from the body alone.
    """
    article = drafter.tidied(article, brief)
    model, longest, checker = (
        drafter.model,
        drafter.model.architecture.longest,
        Checker(article, drafter.language),
    )
    views = dict.fromkeys([article, Article("", article.body)])
    passages = [passage for view in views if (passage := drafter.read(view, brief))]

    def reads_well(candidate: Candidate) -> bool:
        stutters = any(word == following for word, following in pairwise(candidate.words))
        return not (stutters or trails_off(drafter.language.words(candidate.text), brief.form))

    def is_clean(candidate: Candidate) -> bool:
        if repeated_words(candidate) or not reads_well(candidate):
            return False
        report = checker.check(without_house_words(candidate, model.vocabulary).text)
        return not (report.findings or report.new_words)

    search = Search(model, passages)
    found: list[Candidate] = []
    for width, shares in _ROUNDS[brief.form]:
        shortfalls = [round(share * min(brief.limit, longest)) for share in shares]
        budgets = [budgets_for(passage, brief, longest, shortfalls) for passage in passages]
        found += [c for some in search.candidates(budgets, brief, width=width) for c in some]
        ranked = rank(found, article, brief, model.vocabulary)
        chosen = _extended([text], ranked, is_clean, MOST)
        chosen = _extended(chosen, ranked, reads_well, FEWEST)
        if len(chosen) > FEWEST:
            break
    return chosen[1:]


def _extended(
    texts: list[str], candidates: Iterable[Candidate], test: Callable[[Candidate], bool], most: int
) -> list[str]:
    """The present text and the alternatives so far, with more that differ from all of them."""
    for candidate in candidates:
        likeness = max(Indel.normalized_similarity(candidate.text, text) for text in texts)
        if len(texts) <= most and likeness < MOST_ALIKE and test(candidate):
            texts = [*texts, candidate.text]
    return texts


def shortened(drafter: Drafter, article: Article, brief: Brief, text: str) -> str | None:
    """`text` with words left out until it fits."""
    model, own, is_headline = drafter.model, Article("", text), brief.form == Form.HEADLINE
    if (
        passage := drafter.read(Article(text, article.body) if is_headline else own, brief)
    ) is None:
        return None
    words = passage.headline if is_headline else passage.body
    budgets = [budgets_for(passage, brief, brief.limit, _SHORTFALLS[brief.form])]
    search, split = Search(model, [passage]), drafter.language.words
    for width in _WIDTHS:
        [found] = search.candidates(budgets, brief, width=width, within=words)
        ranked = [candidate.text for candidate in rank(found, own, brief, model.vocabulary)]
        if texts := [t for t in ranked[:_CONSIDERED] if not trails_off(split(t), brief.form)]:
            return _most_faithful(texts, text, drafter.language)
    return None


def _most_faithful(texts: list[str], original: str, language: Language) -> str:
    """The editor's text is the truth here: lose none of its hedges, and little else."""
    checker = Checker(Article("", original), language)

    def cost(text: str) -> tuple[int, int]:
        kept = LCSseq.similarity(text, original)
        return len(checker.check(text).findings), texts.index(text) + len(text) - 2 * kept

    return min(texts, key=cost)
