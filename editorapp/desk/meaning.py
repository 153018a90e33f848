"""The verifier's check of an editor's text. An edit has one, which follows its latest text."""

import threading
from collections.abc import Mapping

from django.db.models import Exists, F, OuterRef

from editorapp.articles.models import Revision
from editorapp.desk.models import Claim, Edit, MeaningCheck
from editorapp.drafting import verifiers
from editorapp.drafting.models import Slot
from editorapp.jobs.models import JobState
from editorapp.jobs.queues import Queue, Task
from summarizer.corpus import MAX_SUMMARY_LENGTH
from summarizer.text.language import Language

CHECK_TASK = Task("tanzaku.check", Queue.VERIFY)
_waiting_threads = threading.Semaphore(3)
"""A slow verifier must leave the server its other threads for saving and submitting."""


def is_enabled(claim: Claim) -> bool:
    """Tell whether the claim is meant to get the verifier's checks."""
    # A study's own verifier counts even while it is turned off, so that the page says so.
    return verifiers.is_on() if claim.is_daily else claim.verifier_id is not None


def applies_to(claim: Claim, slot: Slot) -> bool:
    return is_enabled(claim) and slot.language == claim.revision.language == Language.JAPANESE


def verifier_for(claim: Claim, slot: Slot) -> int | None:
    """Return the id of the verifier that can serve this work now: a study's own, or the desk's."""
    ready = verifiers.ready() if applies_to(claim, slot) else None
    return (claim.verifier_id or ready) if ready else None


def request_checks(claim: Claim, revision: Revision, texts: Mapping[Edit, str]) -> None:
    """Have these texts checked, unless they have been. They replace any that still wait."""
    stored = MeaningCheck.objects.filter(edit__in=texts, revision=revision)
    known = dict(stored.exclude(state=JobState.FAILED).values_list("edit", "text"))
    checks = [
        MeaningCheck(edit=edit, revision=revision, text=text[:MAX_SUMMARY_LENGTH])
        for edit, text in texts.items()
        if applies_to(claim, edit.slot) and known.get(edit.pk) != text[:MAX_SUMMARY_LENGTH]
    ]
    MeaningCheck.objects.bulk_create(
        checks,
        update_conflicts=True,
        unique_fields=["edit"],
        update_fields=["revision", "text", "state", "attempts", "findings"],
    )
    # Also for a text that waited already, in case its message was lost.
    if MeaningCheck.objects.waiting().filter(edit__claim=claim).exists() and verifiers.ready():
        CHECK_TASK.send(claim.pk)


def wait_for(claim: Claim, seconds: float) -> None:
    """Return once the claim's checks are over or the time is up; at once if too many wait."""
    if _waiting_threads.acquire(blocking=False):
        try:
            MeaningCheck.objects.filter(edit__claim=claim).wait(seconds)
        finally:
            _waiting_threads.release()


def find_check(edit: Edit, revision: Revision, text: str) -> MeaningCheck | None:
    checks = MeaningCheck.objects.filter(edit=edit, revision=revision)
    return checks.filter(text=text[:MAX_SUMMARY_LENGTH]).first()


def has_warning() -> Exists:
    """Return a condition on submitted claims: the verifier warns of one of their texts."""
    checks = MeaningCheck.objects.filter(edit__claim=OuterRef("pk"), text=F("edit__text"))
    return Exists(checks.exclude(findings=[]))
