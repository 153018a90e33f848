"""A study's frozen plan, as data."""

from typing import Any

from editorapp.studies.models import Condition, Study, Trial
from editorapp.studies.records import pick_columns
from editorapp.studies.running.participation import standings
from editorapp.studies.running.raters import excluded_raters

FORMAT_VERSION = 1  # Of the whole download. Columns and keys may be added without changing it.
_STUDY_FIELDS = (
    "name", "state", "started_at", "closed_at", "seed", "articles_per_slot",
    "practice_items", "instructions", "allowed_help", "idle_seconds",
)  # fmt: skip
_EXCLUSION_FIELDS = ("least_seconds", "most_seconds", "most_break_seconds")


def plan_to_json(study: Study) -> dict[str, Any]:
    participants = list(study.participants.order_by("pseudonym"))
    conditions = study.conditions_with_models()
    own_help = Trial.objects.filter(participant__study=study).exclude(help_model=None)
    return {
        "format": FORMAT_VERSION,
        **pick_columns(vars(study), _STUDY_FIELDS),
        "help_model": study.help_model and study.help_model.name,
        "help_models_by_slot": dict(own_help.values_list("slot__name", "help_model__name")),
        "verifier": study.verifier and study.verifier.name,
        "exclusion_rules": pick_columns(vars(study), _EXCLUSION_FIELDS),
        "slots": list(study.slots.values("name", "limit", "rule", "form")),
        "baseline": conditions[0].name,
        "conditions": [_condition_to_json(condition) for condition in conditions],
        "articles_chosen": study.candidates.count(),
        "articles_left_out": study.left_out,
        "editors": [participant.pseudonym for participant in participants],
        "standings": standings(study),
        "raters_excluded": excluded_raters(study).count(),
        "consent": sorted({p.consented_to for p in participants if p.consented_at}),
    }


def _condition_to_json(condition: Condition) -> dict[str, Any]:
    described: dict[str, Any] = {"name": condition.name, "kind": condition.kind}
    if recipe := condition.recipe:
        model = recipe.model_version
        described |= {"model_version": model.name, "model_checksum": model.checksum}
        if model.base:
            described["base"] = model.base
        described["verifier"] = recipe.verifier and recipe.verifier.name
        if condition.kind == Condition.Kind.OVERLENGTH:
            described["percent_over"] = [recipe.least_over, recipe.most_over]
    return described
