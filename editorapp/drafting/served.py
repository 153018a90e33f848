"""The desk's only way to a model server, for workers only. It keeps held articles back."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Self

from editorapp.articles.held_texts import is_held_text
from editorapp.core.encryption import UnreadableSecretError, decrypt
from editorapp.drafting import servers
from editorapp.drafting.house_style import examples, house_words
from editorapp.drafting.models import ModelServer, Slot
from summarizer.backends.base import Backend, Candidate
from summarizer.backends.fallback import Fallback
from summarizer.backends.server.backend import ServerBackend
from summarizer.backends.server.client import Answer, Client, Request
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.errors import InputError
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language

Beams = dict[tuple[Article, DraftConstraints], list[Candidate]]


class _KeylessClient(Client):
    """Sends nothing, since the worker lacks the key."""

    def ask(self, requests: Sequence[Request], deadline: float = inf) -> list[list[Answer]]:
        return [[Fallback.NO_KEY] for _ in requests]


@dataclass(frozen=True)
class ServedModel:
    """A server's backend. Its key, and what may be sent, are read anew for each call."""

    version_id: int
    settings: ServerSettings
    local: Backend | None = None
    max_seconds: float = inf
    beams: Beams | None = None
    """What a job has been given so far, so that nothing is asked for twice."""
    may_ask: bool = True
    """If false, there is nothing but `beams`."""
    _clients: dict[str | None, Client] = field(default_factory=dict, repr=False)
    """The present key's client, which copies share."""

    @property
    def language(self) -> Language:
        return self.settings.language

    @property
    def decoding(self) -> DecodingWeights:
        return self.local.decoding if self.local else DecodingWeights()

    def for_job(self, local: Backend | None, max_seconds: float = inf) -> Self:
        return replace(self, local=local, max_seconds=max_seconds, beams={})

    @property
    def fallback(self) -> Fallback | None:
        """Return why the server has written nothing for this job. A shortened text is its own."""
        reasons = [found.fallback for beam in (self.beams or {}).values() for found in beam]
        return None if {None, Fallback.SHORTENED} & set(reasons) else next(iter(reasons), None)

    def generate(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[Candidate]]:
        beams = {} if self.beams is None else self.beams
        pairs = list(zip(articles, constraints, strict=True))
        if self.may_ask and (new := [pair for pair in pairs if pair not in beams]):
            server = ModelServer.objects.get(versions=self.version_id)
            found = self._backend(server).generate([a for a, _ in new], [c for _, c in new], n)
            _record_health(server, [beam[0].fallback for beam in found if beam])
            beams.update(zip(new, found, strict=True))
        return [beams.get(pair, []) for pair in pairs]

    def _backend(self, server: ModelServer) -> ServerBackend:
        return ServerBackend(
            self.settings,
            self._client(_key_of(server)),
            local=self.local,
            house_words=house_words(),
            examples=self._examples,
            may_send=partial(_may_send, server.pk),
            max_seconds=self.max_seconds,
        )

    def _client(self, key: str | None) -> Client:
        if key not in self._clients:
            self._clients.clear()
            self._clients[key] = _new_client(self.settings, key)
        return self._clients[key]

    def _examples(
        self, article: Article, constraints: DraftConstraints
    ) -> list[tuple[Article, str]]:
        alike = Slot.objects.filter(
            language=self.language,
            limit=constraints.limit,
            rule=constraints.rule,
            form=constraints.form,
        ).order_by("-is_active", "pk")
        slot = alike.filter(model_version=self.version_id).first() or alike.first()
        return examples(article, slot) if slot else []


def _may_send(server_id: int, article: Article) -> bool:
    is_trusted = ModelServer.objects.filter(pk=server_id, may_receive_held=True).exists()
    return is_trusted or not is_held_text(article)


def _key_of(server: ModelServer) -> str | None:
    """Return the key, "" if the server needs none, or None if this worker lacks it."""
    if server.uses_worker_key:
        return os.environ.get("OPENAI_API_KEY") or None
    try:
        return decrypt(server.encrypted_key)
    except UnreadableSecretError:
        return None


def _new_client(settings: ServerSettings, key: str | None) -> Client:
    if key is not None:
        with suppress(InputError):  # The worker's variable holds no key.
            return Client(settings, key)
    return _KeylessClient(settings, "")


def _record_health(server: ModelServer, reasons: Sequence[Fallback | None]) -> None:
    if outage := next((reason for reason in reasons if reason and reason.is_outage), None):
        if outage != server.fault:
            servers.record_outage(server, outage)
    elif server.fault and set(reasons) - {Fallback.WITHHELD}:
        servers.end_outage(server)
