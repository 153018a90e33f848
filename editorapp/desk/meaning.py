"""The verifier's check of an editor's text. An edit has one, which follows its latest text."""

import threading
import time
from collections.abc import Mapping

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet

from editorapp.articles.models import Revision
from editorapp.desk.models import Claim, Edit, MeaningCheck
from editorapp.drafting import verifiers
from editorapp.drafting.models import VERIFY_QUEUE, Job, Slot
from editorapp.drafting.waking import wake
from summarizer.checks.findings import Finding
from summarizer.corpus import MAX_SUMMARY_LENGTH
from summarizer.text.language import Language

TASK = "tanzaku.check"
_POLL_SECONDS = 0.01
_waiting_threads = threading.Semaphore(3)
"""A slow verifier must leave the server its other threads for saving and submitting."""


def is_due(claim: Claim) -> bool:
    """A study's own verifier is due even while it is turned off, so that the page says so."""
    return verifiers.is_on() if claim.is_daily else claim.verifier_id is not None


def is_checked(claim: Claim, slot: Slot) -> bool:
    return is_due(claim) and slot.language == claim.revision.language == Language.JAPANESE


def verifier_for(claim: Claim, slot: Slot) -> int | None:
    """Return the id of the verifier that can serve this work now: a study's own, or the desk's."""
    ready = verifiers.ready() if is_checked(claim, slot) else None
    return ready and (claim.verifier_id or ready)


def ask(claim: Claim, revision: Revision, texts: Mapping[Edit, str]) -> None:
    """Have these texts checked, unless they have been. They replace any that still wait."""
    stored = MeaningCheck.objects.filter(edit__in=texts, revision=revision)
    known = dict(stored.exclude(state=Job.State.FAILED).values_list("edit", "text"))
    checks = [
        MeaningCheck(edit=edit, revision=revision, text=text[:MAX_SUMMARY_LENGTH])
        for edit, text in texts.items()
        if is_checked(claim, edit.slot) and known.get(edit.pk) != text[:MAX_SUMMARY_LENGTH]
    ]
    MeaningCheck.objects.bulk_create(
        checks,
        update_conflicts=True,
        unique_fields=["edit"],
        update_fields=["revision", "text", "state", "findings"],
    )
    # Also for a text that waited already, in case its message was lost.
    if waiting().filter(edit__claim=claim).exists() and verifiers.ready():
        transaction.on_commit(lambda: wake(TASK, claim.pk, queue=VERIFY_QUEUE))


def wait_for(claim: Claim, seconds: float) -> None:
    """Return once the claim's checks are over or the time is up; at once if too many wait."""
    if _waiting_threads.acquire(blocking=False):
        try:
            deadline = time.monotonic() + seconds
            while waiting().filter(edit__claim=claim).exists() and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
        finally:
            _waiting_threads.release()


def check_of(edit: Edit, revision: Revision, text: str) -> MeaningCheck | None:
    checks = MeaningCheck.objects.filter(edit=edit, revision=revision)
    return checks.filter(text=text[:MAX_SUMMARY_LENGTH]).first()


def waiting() -> QuerySet[MeaningCheck]:
    return MeaningCheck.objects.filter(state=Job.State.WAITING)


def finish(check: MeaningCheck, findings: tuple[Finding, ...] | None) -> None:
    """Store the findings, or `None` for a failure, unless the text has changed meanwhile."""
    same = waiting().filter(pk=check.pk, revision=check.revision_id, text=check.text)
    state = Job.State.FAILED if findings is None else Job.State.DONE
    same.update(state=state, findings=findings or [])


def has_warning() -> Exists:
    """For a query of submitted claims."""
    checks = MeaningCheck.objects.filter(edit__claim=OuterRef("pk"), text=F("edit__text"))
    return Exists(checks.exclude(findings=[]))
