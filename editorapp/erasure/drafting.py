"""Erasing articles from drafts, and from the jobs that need a model."""

from editorapp.core.locks import lock_names
from editorapp.drafting.models import Draft, DraftJob, HelpRequest, TextRequest, VerifyRequest
from editorapp.erasure.studies import is_placeholder
from editorapp.erasure.targets import Targets
from editorapp.jobs.models import JobState
from summarizer.models.fingerprints import fingerprint


def stop_jobs(targets: Targets) -> None:
    """End the jobs' leases, so that no worker stores what it is making of these articles."""
    lock_names(f"drafts of {revision_id}" for revision_id in targets.revision_ids)
    DraftJob.objects.filter(revision__article__in=targets.ids).delete()
    HelpRequest.objects.filter(revision__article__in=targets.ids).unfinished().end(JobState.FAILED)


def erase(targets: Targets) -> None:
    drafts = Draft.objects.filter(revision__article__in=targets.ids)
    drafts.update(is_current=False)
    drafts.exclude(is_placeholder()).update(text="")
    asked = HelpRequest.objects.filter(revision__article__in=targets.ids)
    asked.update(text="", words=[], answers=[], error="")
    # The callers of these are waiting for their rows, and will delete them.
    for model in (TextRequest, VerifyRequest):
        bodies = model.objects.values_list("pk", "body")
        ids = [pk for pk, body in bodies if fingerprint(body) in targets.fingerprints]
        model.objects.filter(pk__in=ids).end(JobState.FAILED, title="", body="", answers=[])
        if model is VerifyRequest:
            model.objects.filter(pk__in=ids).update(texts=[])
