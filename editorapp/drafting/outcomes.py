"""From the summarizer's outcome to a draft that records how it was made. For workers only."""

from dataclasses import asdict
from typing import Any

from editorapp.drafting.drafters import ChosenModel
from editorapp.drafting.models import Draft, DraftJob, ModelVersion, Recipe, Slot
from editorapp.drafting.reasons import NO_OVERRUN
from summarizer.decoding.drafter import Outcome
from summarizer.decoding.weights import DecodingWeights
from summarizer.verifier.verdicts import Verdict


def draft_or_fail(
    job: DraftJob,
    outcome: Outcome,
    version_id: int,
    weights: DecodingWeights,
    record: dict[str, Any],
) -> Draft | None:
    """Return the unsaved draft, with `record` in its settings, or else fail the job."""
    decoding = job.recipe.decoding if job.recipe else Recipe.Decoding.CONSTRAINED
    if outcome.text is None:
        job.fail(outcome.error)
        return None
    if decoding == Recipe.Decoding.FREE and job.slot.constraints.fits(outcome.text):
        job.fail(NO_OVERRUN)
        return None
    return Draft(
        revision=job.revision,
        slot=job.slot,
        model_version_id=version_id,
        settings=_decoding_settings(job.slot, decoding, outcome, weights) | record,
        text=outcome.text,
    )


def provenance(model: ChosenModel) -> dict[str, Any]:
    """Return what a draft records of its model: the base, and the model that it stands in for."""
    versions = ModelVersion.objects.only("name", "base")
    record = {}
    if base := versions.get(pk=model.version_id).base:
        record["base"] = base
    if model.stands_in_for:
        record["stands_in_for"] = versions.get(pk=model.stands_in_for).name
    return record


def _decoding_settings(
    slot: Slot, decoding: str, outcome: Outcome, weights: DecodingWeights
) -> dict[str, Any]:
    budget = outcome.candidate.budget if outcome.candidate else None
    record = {
        "decoding": decoding,
        "limit": slot.limit,
        "rule": slot.rule,
        "budget": budget.characters if budget else None,
        "excess": slot.excess(outcome.text or ""),
    }
    if decoding != Recipe.Decoding.FREE:
        record["weights"] = asdict(weights)
    if outcome.assessment:
        record["verdicts"] = {name: round(getattr(outcome.assessment, name), 3) for name in Verdict}
    return record
