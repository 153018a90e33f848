"""One draft's exchange with the server: what to send next, and what has come of it."""

from dataclasses import replace
from functools import cached_property
from math import ceil

from summarizer.backends.base import Candidate
from summarizer.backends.fallback import Fallback
from summarizer.backends.server.answers import is_refusal, summary_in
from summarizer.backends.server.client import Answer, Messages
from summarizer.backends.server.health import TRANSIENT
from summarizer.backends.server.prompting import correction, reminder
from summarizer.checks.checker import Checker
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.filters import Evidence, is_sound
from summarizer.text.language import Language

_UNFINISHED = (Fallback.EMPTY, Fallback.CUT_OFF)
_WORTH_ASKING_AGAIN = (*TRANSIENT, *_UNFINISHED, Fallback.UNFIT)
_PER_WARNING = 100.0
"""A server gives no log-probabilities, so a text with fewer of the desk's warnings counts as the
likelier one. Among equals, the ranking takes the one that the others agree with most."""


class Conversation:
    def __init__(self, article: Article, constraints: DraftConstraints, language: Language) -> None:
        self.article, self.constraints, self._language = article, constraints, language
        source = Article("", constraints.shorten) if constraints.shorten else article
        self.evidence = Evidence(source, language, constraints.given, constraints.style)
        self.examples: list[tuple[Article, str]] = []
        self.messages: Messages = []
        """The reminders and corrections that follow the opening messages."""
        self.candidates: list[Candidate] = []
        self.fault = Fallback.WITHHELD
        """Why there are no candidates. Until something is sent, it is that nothing was."""
        self._rejected: list[str] = []

    @property
    def is_open(self) -> bool:
        return not self.candidates and self.fault in _WORTH_ASKING_AGAIN

    def receive(self, answers: list[Answer]) -> None:
        """Keep the usable texts. If there are none, add a correction to the messages."""
        texts = []
        for answer in answers:
            if isinstance(answer, Fallback):
                self.fault = answer
            elif not (text := summary_in(answer, self.constraints, self._language)):
                self.fault = Fallback.EMPTY
            elif is_refusal(text, self.evidence.text):
                self.fault = Fallback.REFUSED
            else:
                texts.append(text)
        if not texts and self.fault in _UNFINISHED:
            self.messages = [*self.messages, *reminder(self.constraints, self._language)]
        if self.constraints.free:
            self.candidates = [Candidate(text, 0, is_paraphrase=True) for text in texts]
            return
        usable = [text for text in dict.fromkeys(texts) if self.accepts(text)]
        self.candidates = [self.candidate(text) for text in usable]
        if texts and not usable:
            self.fault = Fallback.UNFIT
            self._rejected += texts
            nearest = min(texts, key=lambda text: (not self._is_only_long(text), len(text)))
            self.messages = [*self.messages, *correction(nearest, self.constraints, self.evidence)]

    def accepts(self, text: str, constraints: DraftConstraints | None = None) -> bool:
        constraints = constraints or self.constraints
        return (
            text.startswith(constraints.prefix)
            and "\ufffd" not in text  # Half of a character's bytes.
            and is_sound(Candidate(text, 0, is_paraphrase=True), constraints, self.evidence)
            and not (constraints.shorten and self.evidence.foreign_stems(text))
        )

    def candidate(self, text: str) -> Candidate:
        ordinary = self.evidence.with_ordinary_text(Candidate(text, 0)).ordinary_text
        warnings = len(self._checker.check(ordinary).findings)
        return Candidate(text, -_PER_WARNING * warnings, is_paraphrase=True)

    def overlength_texts(self) -> list[str]:
        """Return the texts whose only fault is their length, shortest first."""
        return sorted(filter(self._is_only_long, dict.fromkeys(self._rejected)), key=len)

    def _is_only_long(self, text: str) -> bool:
        length = self.constraints.length(text)
        roomier = replace(self.constraints, limit=ceil(length))
        return length > self.constraints.limit and self.accepts(text, roomier)

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self.evidence.article, self._language)
