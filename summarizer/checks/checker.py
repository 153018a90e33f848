"""All the checks of a summary against one article."""

from collections.abc import Sequence

from summarizer.checks.certainty import dropped_qualifiers
from summarizer.checks.charset import Charset, unsupported_characters
from summarizer.checks.english.checker import EnglishChecker
from summarizer.checks.findings import CheckResult, Finding, Kind, Span
from summarizer.checks.names import unknown_names
from summarizer.checks.numbers import unknown_numbers
from summarizer.checks.parsed_text import ParsedText
from summarizer.checks.passages import new_words, used_passages
from summarizer.checks.wordlist import WordList
from summarizer.corpus import MAX_SUMMARY_LENGTH, Article
from summarizer.text.house_style import Replacement, Width, replaced, span_before
from summarizer.text.language import Language

_NO_WORDS = WordList()


class Checker:
    """Checks summaries of one article. It parses the article once, so keep it for reuse."""

    def __init__(self, article: Article, language: Language | None = None) -> None:
        """Prepare to check summaries in `language`, which is by default the article's."""
        self._article, self._language = article, language or Language.of(article.text)
        is_english = self._language == Language.ENGLISH
        self._checker = EnglishChecker(article) if is_english else _JapaneseChecker(article)

    def check(
        self,
        text: str,
        words: WordList = _NO_WORDS,
        charset: Charset | None = None,
        width: Width = Width.AS_WRITTEN,
    ) -> CheckResult:
        text = text[: 2 * MAX_SUMMARY_LENGTH]
        report = self._checker.check(text, words)
        findings, style = report.findings, words.style(self._language, width)
        if reversions := style.reversions(text, self._article.text):
            ordinary = self._checker.check(replaced(text, reversions), words)
            findings = moved_back(ordinary.findings, reversions)
        misspelt = [
            Finding(Kind.SPELLING, Span(a, b), new)
            for a, b, new in style.corrections(text, in_names=True)
        ]
        findings = _distinct(
            [*findings, *misspelt, *(unsupported_characters(text, charset) if charset else ())]
        )
        findings.sort(key=lambda finding: finding.span)
        return CheckResult(findings, report.new_words, sorted(report.passages))


class _JapaneseChecker:
    def __init__(self, article: Article) -> None:
        self._article = ParsedText(article.text)
        self._headline_end = len(article.title)

    def check(self, text: str, words: WordList) -> CheckResult:
        summary, article = ParsedText(text), self._article
        pairs = list(words.stand_ins(summary, article))
        stand_ins = [ours for ours, _ in pairs]
        findings = [
            *unknown_numbers(summary, article),
            *unknown_names(summary, article, stand_ins),
            *dropped_qualifiers(summary, article),
        ]
        passages = [
            *used_passages(summary, article.folded, 0, self._headline_end),
            *used_passages(summary, article.folded, self._headline_end, len(article.folded)),
            *(theirs for ours, theirs in pairs if not article.has(text[slice(*ours)])),
        ]
        return CheckResult(findings, new_words(summary, article, stand_ins), passages)


def with_findings(findings: Sequence[Finding], added: Sequence[Finding]) -> list[Finding]:
    """Return the rules' findings and a verifier's together, in the order of the text."""
    return sorted([*findings, *added], key=lambda finding: finding.span)


def moved_back(findings: Sequence[Finding], replacements: Sequence[Replacement]) -> list[Finding]:
    """Return the findings on a replaced text, with their spans in the original."""
    return [f._replace(span=Span(*span_before(*f.span, replacements))) for f in findings]


def _distinct(findings: list[Finding]) -> list[Finding]:
    """Drop findings that repeat an earlier one's problem."""
    first = {(f.kind, f.instead if f.kind == Kind.HEDGE else f.span): f for f in reversed(findings)}
    return list(first.values())
