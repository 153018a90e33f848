"""A model server, behind the interface that every backend has."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import inf
from time import monotonic
from typing import Any, Self

from summarizer.backends.base import Backend, Candidate
from summarizer.backends.fallback import Fallback
from summarizer.backends.server.client import Answer, Client, Messages, Request
from summarizer.backends.server.conversation import Conversation
from summarizer.backends.server.prompting import MAX_EXAMPLES, opening_messages
from summarizer.corpus import MAX_SUMMARY_LENGTH, Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import shortened
from summarizer.decoding.weights import DecodingWeights
from summarizer.models.folder import ModelFiles
from summarizer.models.served import ServerSettings
from summarizer.text.cleaning import MAX_CLEANED_CHARACTERS
from summarizer.text.house_words import HouseWord
from summarizer.text.language import Language

_MAX_REPEATS = 2
_MAX_SHORTENED_TEXTS = 2

ExampleFinder = Callable[[Article, DraftConstraints], Iterable[tuple[Article, str]]]
_Wanted = Sequence[tuple[Conversation, int]]
"""Conversations, and how many answers to ask for in each."""


def _no_examples(article: Article, constraints: DraftConstraints) -> list[tuple[Article, str]]:
    return []


def _always(article: Article) -> bool:
    return True


@dataclass(frozen=True)
class ServerBackend:
    """Copies made by `dataclasses.replace` share the client, and what it knows of an outage.

    `examples` and `may_send` are called only in the thread that calls `generate`.
    """

    settings: ServerSettings
    client: Client
    local: Backend | None = None
    """Shortens the server's texts, and drafts when the server gives nothing."""
    house_words: Sequence[HouseWord] = ()
    examples: ExampleFinder = _no_examples
    """Returns other articles with their published summaries, most similar first."""
    may_send: Callable[[Article], bool] = _always
    """Says whether an article, or an example's, may go to the server."""
    max_seconds: float = inf
    """How long one `generate` may wait for the server in all, when an editor is waiting."""

    @classmethod
    def load(cls, files: ModelFiles, api_key: str | None = None, **fields: Any) -> Self:
        """Prepare the backend, without a request. The key is by default `OPENAI_API_KEY`."""
        settings = ServerSettings.of(files)
        key = os.environ.get("OPENAI_API_KEY", "") if api_key is None else api_key
        return cls(settings, Client(settings, key), **fields)

    @property
    def language(self) -> Language:
        return self.settings.language

    @property
    def decoding(self) -> DecodingWeights:
        """Return the local model's weights, so that its drafts are those that it makes alone."""
        return self.local.decoding if self.local else DecodingWeights()

    def generate(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[Candidate]]:
        """Return candidates as `Remote` describes. `n` is for the local model."""
        deadline = monotonic() + self.max_seconds
        pairs = list(zip(articles, constraints, strict=True))
        talks = {pair: Conversation(*pair, self.language) for pair in dict.fromkeys(pairs)}
        readable = [
            talk
            for talk in talks.values()
            if self.language.can_read(talk.evidence.article.text[:MAX_CLEANED_CHARACTERS])
        ]
        self._converse([talk for talk in readable if self.may_send(talk.article)], deadline)
        if self.local:
            drafter = Drafter(self.local)
            for talk in readable:
                talk.candidates = talk.candidates or _shortened(drafter, talk)
            _draft_locally(drafter, [talk for talk in readable if not talk.candidates], n)
        for talk in readable:
            talk.candidates = talk.candidates or [Candidate("", 0, fallback=talk.fault)]
        return [talks[pair].candidates for pair in pairs]

    def _converse(self, talks: Sequence[Conversation], deadline: float) -> None:
        for talk in talks:
            talk.examples = self._shown(talk)
        for repeat in range(1 + _MAX_REPEATS):
            wanted = [(t, 1 if t.constraints.free else self.settings.candidates) for t in talks]
            replies = self._ask(wanted, deadline)
            if not repeat:
                self._fill_up(wanted, replies, deadline)
            for talk, answers in zip(talks, replies, strict=True):
                talk.receive(answers)
            talks = [talk for talk in talks if talk.is_open]

    def _fill_up(self, wanted: _Wanted, replies: Sequence[list[Answer]], deadline: float) -> None:
        """Ask one by one for the candidates that a server left out because it ignores `n`."""
        lacking = [
            (talk, answers)
            for (talk, n), answers in zip(wanted, replies, strict=True)
            if not isinstance(answers[0], Fallback)
            for _ in range(n - len(answers))
        ]
        more = self._ask([(talk, 1) for talk, _ in lacking], deadline)
        for (_, answers), added in zip(lacking, more, strict=True):
            answers += added

    def _ask(self, wanted: _Wanted, deadline: float) -> list[list[Answer]]:
        """Send what may be sent now, since an article can be held between two requests."""
        allowed = {
            talk: self._messages(talk) for talk in dict(wanted) if self.may_send(talk.article)
        }
        requests = [Request(allowed[talk], n) for talk, n in wanted if talk in allowed]
        replies = iter(self.client.ask(requests, deadline))
        return [next(replies) if talk in allowed else [Fallback.WITHHELD] for talk, _ in wanted]

    def _messages(self, talk: Conversation) -> Messages:
        examples = [(other, summary) for other, summary in talk.examples if self.may_send(other)]
        opening = opening_messages(
            self.settings, talk.article, talk.constraints, self.house_words, examples
        )
        return [*opening, *talk.messages]

    def _shown(self, talk: Conversation) -> list[tuple[Article, str]]:
        """Return the examples to show. One that is too long would teach the wrong length."""
        if talk.constraints.shorten:
            return []
        usable = (
            (other, summary)
            for other, summary in self.examples(talk.article, talk.constraints)
            if other != talk.article and talk.constraints.fits(summary) and self.may_send(other)
        )
        return list(islice(usable, MAX_EXAMPLES))


def _shortened(drafter: Drafter, talk: Conversation) -> list[Candidate]:
    """Return one of the server's overlength texts, with words left out by the local model."""
    if talk.constraints.shorten:  # The editor's own text is the better one to start from.
        return []
    unguided = replace(talk.constraints, prefix="", keep=())
    for long in talk.overlength_texts()[:_MAX_SHORTENED_TEXTS]:
        text = len(long) <= MAX_SUMMARY_LENGTH and shortened(drafter, talk.article, unguided, long)
        if text and talk.accepts(text):
            return [talk.candidate(text)._replace(fallback=Fallback.SHORTENED)]
    return []


def _draft_locally(drafter: Drafter, talks: Sequence[Conversation], n: int) -> None:
    if not talks:
        return
    beams = drafter.backend.generate([t.article for t in talks], [t.constraints for t in talks], n)
    for talk, beam in zip(talks, beams, strict=True):
        if not talk.constraints.free:
            beam = drafter.sound_beam(talk.article, talk.constraints, beam, talk.evidence)
        talk.candidates = [candidate._replace(fallback=talk.fault) for candidate in beam]
