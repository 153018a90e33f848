"""Asking the verifier's worker from another process, so that only one holds its 1.1 GB."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from editorapp.drafting import jobs
from editorapp.drafting.models import VERIFY_QUEUE, Job, VerifyRequest
from editorapp.drafting.waking import wake
from summarizer.checks.findings import Finding, Kind, Span
from summarizer.corpus import Article
from summarizer.verifier.verdicts import Assessment

TASK = "tanzaku.assess"
_URGENT_TIMEOUT, _TIMEOUT = timedelta(seconds=4), timedelta(seconds=60)
_POLL_SECONDS = 0.02


class NoAnswerError(Exception):
    """The verifier's worker failed, or did not answer in time."""


class RemoteVerifier:
    """With `is_urgent`, an editor is waiting. Other requests go between two articles' drafts."""

    def __init__(self, verifier_id: int, *, is_urgent: bool) -> None:
        self._verifier_id, self._is_urgent = verifier_id, is_urgent

    def assess(self, article: Article, texts: Sequence[str]) -> list[Assessment]:
        request = VerifyRequest.objects.create(
            verifier_id=self._verifier_id,
            is_urgent=self._is_urgent,
            title=article.title,
            body=article.body,
            texts=list(texts),
        )
        stored = VerifyRequest.objects.filter(pk=request.pk)
        deadline = timezone.now() + (_URGENT_TIMEOUT if self._is_urgent else _TIMEOUT)
        try:
            if self._is_urgent:
                wake(TASK, request.pk, queue=VERIFY_QUEUE)
            else:
                wake(jobs.VERIFY_TASK, queue=VERIFY_QUEUE)
            while stored.filter(state=Job.State.WAITING).exists() and timezone.now() < deadline:
                time.sleep(_POLL_SECONDS)
            answers = stored.filter(state=Job.State.DONE).values_list("answers", flat=True).first()
        finally:
            stored.delete()
        if answers is None:
            raise NoAnswerError
        return [Assessment(*row[:-1])._replace(findings=findings_in(row[-1])) for row in answers]


def findings_in(rows: Sequence[Sequence[Any]]) -> tuple[Finding, ...]:
    """Read findings back from JSON."""
    return tuple(Finding(Kind(kind), Span(*span), passage) for kind, span, passage in rows)


def waiting() -> QuerySet[VerifyRequest]:
    return VerifyRequest.objects.filter(state=Job.State.WAITING).order_by("pk")


def finish(request: VerifyRequest, answers: list[Assessment] | None) -> None:
    state = Job.State.FAILED if answers is None else Job.State.DONE
    waiting().filter(pk=request.pk).update(state=state, answers=answers or [])


def forget_expired() -> None:
    """Delete what a process left behind when it died."""
    expired = VerifyRequest.objects.filter(created_at__lt=timezone.now() - 2 * _TIMEOUT)
    if expired.exists():
        expired.delete()
