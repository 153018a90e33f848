"""A preview of a plan: its drafts, items, power and problems if it were started now."""

import hashlib
import json
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from editorapp.core.roles import Ability, abilities_of
from editorapp.drafting import verifiers
from editorapp.drafting.languages import why_no_model_for
from editorapp.drafting.models import Draft, DraftJob, Slot
from editorapp.drafting.reasons import translate_reason
from editorapp.drafting.versions import training_fingerprints
from editorapp.jobs.models import JobState
from editorapp.studies.models import Condition, Study
from editorapp.studies.planning.eligibility import Obstacle, models_used, obstacles
from editorapp.studies.statistics.assignment import Item, allocate_to_slots
from editorapp.studies.statistics.simulation import RESIDUAL_SDS, min_detectable_savings


class DraftYield(NamedTuple):
    condition: Condition
    slot: Slot
    drafts: int
    excesses: list[float]


class PlanPreview:
    residual_sds = RESIDUAL_SDS

    def __init__(self, study: Study) -> None:
        self.study = study
        self.editors = list(study.editors.order_by("pk"))
        self.slots = list(study.slots.all())
        self.conditions = study.conditions_with_models()
        self.candidates = list(study.candidates.values_list("pk", flat=True))
        self.ineligible = obstacles(study, self.candidates)
        self.eligible = {pk for pk in self.candidates if pk not in self.ineligible}
        jobs = DraftJob.objects.filter(
            recipe__in=study.conditions.values("recipe"),
            revision__in=study.candidates.all(),
            slot__in=self.slots,
        )
        # Counted before the drafts are read, so that none can arrive between the two unnoticed.
        self.ordered = jobs.count()
        self.made = jobs.filter(state__in=(JobState.DONE, JobState.FAILED)).count()
        crashed = jobs.filter(state=JobState.FAILED, attempts__gte=DraftJob.max_attempts)
        errors = crashed.values_list("error", flat=True).distinct()[:3]
        self.errors = [translate_reason(error) for error in errors]
        self.drafts = {
            condition: {Item(draft.revision_id, draft.slot_id): draft for draft in found}
            for condition in self.conditions
            if (found := self._drafts(condition, jobs)) is not None
        }
        slot_ids = [slot.pk for slot in self.slots]
        self.usable_slots = {
            pk: [slot for slot in slot_ids if self._has_every_draft(Item(pk, slot))]
            for pk in self.eligible
        }
        self.items, self.practice = allocate_to_slots(
            self.usable_slots,
            slot_ids,
            n_practice=study.practice_items,
            max_per_slot=study.articles_per_slot,
            seed=study.seed,
        )

    @staticmethod
    def _drafts(condition: Condition, jobs: QuerySet[DraftJob]) -> list[Draft] | None:
        if condition.kind == Condition.Kind.NO_DRAFT:
            return None
        if condition.kind == Condition.Kind.UPLOADED:
            return list(condition.uploads.all())
        made = jobs.filter(recipe=condition.recipe_id).values("draft")
        return list(Draft.objects.filter(pk__in=made))

    def _has_every_draft(self, item: Item) -> bool:
        return all(item in drafts for drafts in self.drafts.values())

    @property
    def is_drafting(self) -> bool:
        return self.made < self.ordered

    @property
    def yields(self) -> list[DraftYield]:
        """Count the eligible articles' drafts, and their excess lengths, by condition and slot."""
        rows = []
        for condition, drafts in self.drafts.items():
            for slot in self.slots:
                found = [d for pk in self.eligible if (d := drafts.get(Item(pk, slot.pk)))]
                excesses = sorted(filter(None, (slot.excess(draft.text) for draft in found)))
                rows.append(DraftYield(condition, slot, len(found), excesses))
        return rows

    @cached_property
    def left_out(self) -> dict[int, Obstacle]:
        """Map each candidate that would not be used to the reason."""
        unused = self.eligible - {item.article for item in self.items + self.practice}
        return self.ineligible | {
            pk: Obstacle.SPARE if self.usable_slots[pk] else Obstacle.NO_DRAFT for pk in unused
        }

    @property
    def left_out_counts(self) -> dict[str, int]:
        counts = Counter(self.left_out.values())
        return {reason.value: counts[reason] for reason in Obstacle if counts[reason]}

    @cached_property
    def articles_per_slot(self) -> dict[Slot, int]:
        counts = Counter(item.slot for item in self.items)
        return {slot: counts[slot.pk] for slot in self.slots}

    @property
    def power(self) -> list[tuple[Slot, int, list[float] | None]]:
        """Return each slot, its size, and the detectable saving in percent at each residual SD."""
        rows = []
        for slot, size in self.articles_per_slot.items():
            savings = min_detectable_savings(len(self.editors), size, len(self.conditions))
            rows.append((slot, size, savings and [100 * saving for saving in savings]))
        return rows

    @property
    def models_without_training_record(self) -> list[str]:
        return [
            str(m) for m in models_used(self.study) if training_fingerprints(m.checksum) is None
        ]

    @cached_property
    def problems(self) -> list[str]:
        """Return the reasons why the study cannot start."""
        problems = []
        if not self.editors:
            problems.append(_("Choose the editors."))
        for editor in self.editors:
            if not editor.is_active or Ability.EDIT not in abilities_of(editor):
                problems.append(_("%(name)s can no longer edit.") % {"name": editor.username})
        if not self.slots:
            problems.append(_("Choose at least one slot."))
        retired = _("Slot %(slot)s is no longer in use.")
        problems += [retired % {"slot": slot} for slot in self.slots if not slot.is_active]
        problems += self._language_problems()
        drafts_need_verifier = any(c.recipe and c.recipe.verifier_id for c in self.conditions)
        needs_verifier = self.study.verifier_id or (drafts_need_verifier and self.is_drafting)
        if needs_verifier and not verifiers.ready():
            problems.append(_("The plan names a verifier, but none is running."))
        if len(self.conditions) < 2:
            problems.append(_("Add at least two conditions."))
        if not self.candidates:
            problems.append(_("Choose the articles."))
        elif self.is_drafting:
            problems.append(_("The drafts are still being made."))
        else:
            message = _("Slot %(slot)s has fewer usable articles than there are conditions.")
            for slot, size in self.articles_per_slot.items():
                if size < len(self.conditions):
                    problems.append(message % {"slot": slot})
        return problems

    def _language_problems(self) -> list[str]:
        language = self.study.language
        message = _("The model of condition %(name)s is for another language than the slots.")
        problems = [
            message % {"name": condition.name}
            for condition in self.conditions
            if condition.recipe and condition.recipe.model_version.language != language
        ]
        if self.study.allowed_help:
            problems += [_(reason) for reason in set(map(why_no_model_for, self.slots)) if reason]
        return problems

    @property
    def digest(self) -> str:
        """Return a hash of everything that starting the study would freeze."""
        study = self.study
        frozen = (
            [getattr(study, field.attname) for field in study._meta.concrete_fields],
            [editor.pk for editor in self.editors],
            [condition.pk for condition in self.conditions],
            [
                (item, [drafts[item].pk for drafts in self.drafts.values()])
                for item in self.items + self.practice
            ],
        )
        return hashlib.sha256(json.dumps(frozen, default=str).encode()).hexdigest()
