"""Making drafts with a model server, which is asked once for each. For workers only."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from django.utils import timezone

from editorapp.drafting.drafters import ChosenModel, drafter_for, served_for_job, stand_in_id
from editorapp.drafting.help_requests import seconds_for_server
from editorapp.drafting.models import Draft, DraftJob
from editorapp.drafting.outcomes import draft_or_fail, provenance
from editorapp.jobs.models import JobState
from summarizer.backends.base import Backend, Candidate
from summarizer.backends.fallback import Fallback
from summarizer.decoding.drafter import Drafter, Outcome
from summarizer.verifier.verdicts import Assessor

_KEPT_WHEN_VERIFIED = ("base", "stands_in_for", "fallback", "candidates")


def ask_server(
    jobs: Sequence[DraftJob], model: ChosenModel, verifier: Assessor | None, *, is_awaited: bool
) -> Iterator[tuple[DraftJob, Draft]]:
    """Ask for all the drafts side by side. The jobs are the desk's, or those of one recipe."""
    local_id = None if jobs[0].recipe_id else stand_in_id(jobs[0].slot.language)
    seconds = seconds_for_server(timezone.now()) if is_awaited else inf
    backend = served_for_job(model.version_id, local_id, seconds)
    articles = [job.revision.content for job in jobs]
    constraints = [job.constraints for job in jobs]
    beams = backend.generate(articles, constraints, backend.decoding.beam_size)
    for job, beam in zip(jobs, beams, strict=True):
        fallback = beam[0].fallback if beam else None
        if job.recipe_id and fallback and (fallback.is_outage or fallback == Fallback.WITHHELD):
            # As after a crash, so that the study shows the reason, and can order it again.
            job.finish(JobState.FAILED, error=fallback.english, attempts=job.max_attempts)
            continue
        if local_id and fallback not in (None, Fallback.SHORTENED):
            writer_id = local_id
            record = provenance(ChosenModel(local_id, stands_in_for=model.version_id))
        else:
            writer_id = model.version_id
            record = provenance(model) | {"candidates": [[c.text, c.log_prob] for c in beam]}
        if fallback:
            record["fallback"] = fallback.value
        outcome = _outcome(job, backend, verifier)
        if draft := draft_or_fail(job, outcome, writer_id, backend.decoding, record):
            yield job, draft


def choose_again(
    jobs: Sequence[DraftJob], model: ChosenModel, verifier: Assessor
) -> Iterator[tuple[DraftJob, Draft]]:
    """Have the verifier choose among the candidates that the desk's drafts were taken from."""
    local_id = stand_in_id(jobs[0].slot.language)
    for job in jobs:
        first = Draft.objects.offered().filter(revision=job.revision, slot=job.slot).first()
        writer_id = first.model_version_id if first else None
        backend: Backend
        if first and writer_id == model.version_id:
            stored = first.settings.get("candidates", [[first.text, 0]])
            beam = [Candidate(text, log_prob, is_paraphrase=True) for text, log_prob in stored]
            beams = {(job.revision.content, job.constraints): beam}
            backend = replace(served_for_job(writer_id, local_id), beams=beams, may_ask=False)
        elif first and writer_id and writer_id == local_id and "fallback" in first.settings:
            backend = drafter_for(writer_id).backend
        else:  # An earlier model wrote it, and the server's draft is still to come.
            job.finish()
            continue
        record = {key: value for key, value in first.settings.items() if key in _KEPT_WHEN_VERIFIED}
        outcome = _outcome(job, backend, verifier)
        if draft := draft_or_fail(job, outcome, writer_id, backend.decoding, record):
            yield job, draft


def _outcome(job: DraftJob, backend: Backend, verifier: Assessor | None) -> Outcome:
    [[outcome]] = Drafter(backend, verifier).draft_each([job.revision.content], [job.constraints])
    return outcome
