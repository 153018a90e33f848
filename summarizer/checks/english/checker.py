"""All the checks of an English summary against one article."""

from summarizer.checks.english.names import unknown_names
from summarizer.checks.english.numbers import unknown_numbers
from summarizer.checks.english.parsed_text import ParsedText
from summarizer.checks.english.passages import new_words, used_passages
from summarizer.checks.english.wordlist import stand_ins
from summarizer.checks.findings import CheckResult
from summarizer.checks.wordlist import WordList
from summarizer.corpus import Article
from summarizer.text.language import Language


class EnglishChecker:
    def __init__(self, article: Article) -> None:
        self._article = ParsedText(article.text)
        self._headline_end = len(article.title)
        self._is_comparable = Language.ENGLISH.can_read(article.text)

    def check(self, text: str, words: WordList) -> CheckResult:
        summary, article = ParsedText(text), self._article
        if not self._is_comparable:  # Every word of a translation would be new.
            return CheckResult([], [], [])
        pairs = list(stand_ins(words, summary, article))
        vouched = [ours for ours, _ in pairs]
        findings = [*unknown_numbers(summary, article), *unknown_names(summary, article, vouched)]
        passages = [
            *used_passages(summary, article, 0, self._headline_end),
            *used_passages(summary, article, self._headline_end, len(article.text)),
            *(theirs for ours, theirs in pairs if not article.find(text[slice(*ours)])),
        ]
        return CheckResult(findings, new_words(summary, article, vouched), passages)
