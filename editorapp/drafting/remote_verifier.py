"""Asking the verifier's worker from another process, so that only one holds it in memory."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from editorapp.drafting.models import VerifyRequest
from editorapp.drafting.orders import VERIFY_TASK
from editorapp.jobs.queues import Queue, Task
from summarizer.checks.findings import Finding, Kind, Span
from summarizer.corpus import Article
from summarizer.verifier.verdicts import Assessment

ASSESS_TASK = Task("tanzaku.assess", Queue.VERIFY)
_URGENT_TIMEOUT = timedelta(seconds=4)


class NoAnswerError(Exception):
    """The verifier's worker failed, or did not answer in time."""


class RemoteVerifier:
    """Has the verify worker assess texts: at once if `is_urgent`, or else between two articles."""

    def __init__(self, verifier_id: int, *, is_urgent: bool) -> None:
        self._verifier_id = verifier_id
        self._is_urgent = is_urgent

    def assess(self, article: Article, texts: Sequence[str]) -> list[Assessment]:
        request = VerifyRequest(
            verifier_id=self._verifier_id,
            is_urgent=self._is_urgent,
            title=article.title,
            body=article.body,
            texts=list(texts),
        )
        if self._is_urgent:
            is_answered = request.call(ASSESS_TASK, _URGENT_TIMEOUT)
        else:
            is_answered = request.call(VERIFY_TASK)
        if not is_answered:
            raise NoAnswerError
        return [
            Assessment(good, wrong, garbled, weak, findings_from_json(findings))
            for good, wrong, garbled, weak, findings in request.answers
        ]


def findings_from_json(rows: Sequence[Sequence[Any]]) -> tuple[Finding, ...]:
    return tuple(Finding(Kind(kind), Span(*span), passage) for kind, span, passage in rows)
