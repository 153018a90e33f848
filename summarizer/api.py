"""The Python interface: `from summarizer import draft, check, evaluate`."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from os import PathLike, fspath
from typing import TYPE_CHECKING, NamedTuple

from summarizer.checks.checker import Checker, with_findings
from summarizer.checks.findings import Finding
from summarizer.corpus import Article, Reference
from summarizer.decoding.constraints import LIMIT_PROBLEM, DraftConstraints, is_limit, without_point
from summarizer.errors import InputError
from summarizer.models.folder import STARTER, ModelFiles, read_folder
from summarizer.models.names import find_model, kind_named
from summarizer.text.counting import Rule
from summarizer.text.form import SEPARATORS, Form
from summarizer.text.language import Language
from summarizer.verifier.verdicts import Assessor

if TYPE_CHECKING:
    from summarizer.backends.base import Backend


class Draft(NamedTuple):
    text: str | None
    error: str = ""
    """Why there is no text."""


def draft(
    articles: Iterable[Article],
    limit: float,
    *,
    rule: str = Rule.CHARACTERS,
    prefix: str = "",
    keep: Sequence[str] = (),
    model: str | PathLike[str] | None = None,
    base_url: str | None = None,
    verifier: Assessor | None = None,
) -> list[Draft]:
    """Return a draft for each article: a headline up to a limit of 30, and sentences above.

    `model` is `starter`, a folder, `hf:NAME`, or `openai:MODEL` with its server's `base_url`.
    """
    from summarizer.decoding.drafter import Drafter

    articles = list(articles)
    if not all(isinstance(article, Article) for article in articles):
        raise InputError("articles must be a list of Article(title, body).")
    words = (keep,) if isinstance(keep, str) else tuple(keep)
    request = checked_request(limit, rule=rule, prefix=prefix, keep=words)
    name, language = fspath(model or ""), main_language(articles)
    if verifier and kind_named(name):
        require_japanese(name, language)
    files = find_model(name, language, base_url) if model else _starter()
    constraints = constraints_for(files, request)
    if verifier:
        require_japanese(files.origin, files.language)
    backend = _backend(files) if model else _starter_backend()
    outcomes = list(Drafter(backend, verifier).draft(articles, **vars(constraints)))
    for fallback in dict.fromkeys(o.fallback for o in outcomes if o.fallback and o.text):
        warnings.warn(f"{fallback.english} The local model stood in.", stacklevel=2)
    return [Draft(outcome.text, outcome.error) for outcome in outcomes]


def check(article: Article, text: str | None, *, verifier: Assessor | None = None) -> list[Finding]:
    """Return the warnings that the desk would show for a summary of the article."""
    if not isinstance(article, Article):
        raise InputError("article must be an Article(title, body).")
    return check_each(article, [text or ""], verifier)[0]


def evaluate(
    articles: Sequence[Article],
    references: Sequence[str],
    drafts: Sequence[str | None],
    *,
    limit: int | None = None,
    language: str = Language.JAPANESE,
) -> dict[str, float]:
    """Return the mean percentages that `python -m summarizer evaluate` prints."""
    from summarizer.evaluation import report

    if not 0 < len(articles) == len(references) == len(drafts):
        raise InputError("Give as many references and drafts as articles, and at least one.")
    if limit is not None and limit < 1:
        raise InputError("The limit must be at least 1.")
    if language not in list(Language):
        raise InputError(f"language must be one of {', '.join(Language)}, not {language!r}.")
    if not all(reference.strip() for reference in references):
        raise InputError("A reference is empty.")
    rows = []
    for article, reference, text in zip(articles, references, drafts, strict=True):
        form = Form.SENTENCES if reference.endswith(("。", ".")) else Form.HEADLINE
        pair = report.Pair(article, Reference(reference, form), text or "")
        rows.append(report.draft_metrics(pair, limit, Language(language)))
    return report.means(rows)


def check_each(
    article: Article, texts: Sequence[str], verifier: Assessor | None
) -> list[list[Finding]]:
    checker = Checker(article)
    findings = [checker.check(text).findings for text in texts]
    if verifier is None or Language.of(article.text) != Language.JAPANESE:
        return findings
    assessments = verifier.assess(article, texts)
    return [with_findings(own, a.findings) for own, a in zip(findings, assessments, strict=True)]


def main_language(articles: Sequence[Article]) -> Language:
    """Return the language of most of the articles."""
    english = sum(Language.of(article.text) == Language.ENGLISH for article in articles)
    return Language.ENGLISH if 2 * english > len(articles) else Language.JAPANESE


def checked_request(
    limit: float, *, rule: str, prefix: str, keep: tuple[str, ...]
) -> DraftConstraints:
    """Return a headline's constraints, or raise `InputError` if no model could meet them."""
    if not isinstance(limit, int | float) or not is_limit(limit, rule):
        raise InputError(LIMIT_PROBLEM)
    if rule not in list(Rule):
        raise InputError(f"The rule must be one of {', '.join(Rule)}, not {rule!r}.")
    if prefix.startswith(tuple(SEPARATORS)):
        raise InputError("The prefix cannot start with a space or punctuation.")
    if any(len(f"{text}.".splitlines()) > 1 for text in (prefix, *keep)):
        raise InputError("The prefix and the words to keep cannot have line breaks.")
    if not all(word.strip() for word in keep):
        raise InputError("A word to keep is empty.")
    return _if_possible(
        DraftConstraints(without_point(limit), Form.HEADLINE, Rule(rule), prefix, keep)
    )


def constraints_for(files: ModelFiles, request: DraftConstraints) -> DraftConstraints:
    """Return the request with the form that this model writes at its limit."""
    form = Form.for_limit(request.limit, files.language)
    if isinstance(architecture := files.description.get("architecture"), dict):
        form = next((only for only in Form if only == architecture.get("only_form")), form)
    return _if_possible(replace(request, form=form))


def require_japanese(model: str, language: Language) -> None:
    if language != Language.JAPANESE:
        raise InputError(f"{model}: the verifier reads only Japanese, and this model is not.")


def _if_possible(constraints: DraftConstraints) -> DraftConstraints:
    if constraints.shortest > constraints.limit:
        raise InputError(
            f"The prefix and the words to keep need {constraints.shortest:g} characters, "
            f"and the limit is {constraints.limit}."
        )
    return constraints


@cache
def _starter() -> ModelFiles:
    return read_folder(STARTER)


@cache
def _starter_backend() -> "Backend":
    return _backend(_starter())


def _backend(files: ModelFiles) -> "Backend":
    from summarizer.backends.loading import load_backend

    return load_backend(files)
