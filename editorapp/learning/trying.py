"""Running a trial of a model. It imports torch, so it is for workers only."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from editorapp.articles.models import Revision
from editorapp.core.reasons import in_every_language
from editorapp.desk.checking import check
from editorapp.desk.models import Summary
from editorapp.drafting.bases import StillDownloadingError
from editorapp.drafting.drafters import drafter_for, served_for_job, stand_in_id
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.jobs.models import JobState
from editorapp.jobs.running import stop_if_asked
from editorapp.learning.models import ModelTrial
from editorapp.learning.trial_articles import choose_articles
from editorapp.learning.trials import NO_ARTICLES
from summarizer.decoding.drafter import Drafter
from summarizer.device import free_memory
from summarizer.errors import InputError
from summarizer.evaluation.comparison import Result, Task, compare
from summarizer.text.language import Language

_POLL_SECONDS = 1


def try_models(trial: ModelTrial) -> None:
    """Draft with each model in turn, and store the drafts and their figures in the trial alone."""
    slot = trial.slot
    articles = choose_articles(slot, trial.versions, trial.requested_by)
    if not articles:
        trial.fail(NO_ARTICLES)
        return
    revisions = [Revision.objects.get(pk=article.revision_id) for article in articles]
    trial.save_progress(done=0, total=len(revisions) * len(trial.versions))
    drafts: list[list[dict[str, Any]]] = []
    for version in trial.versions:
        drafts.append([])
        try:
            for draft in _timed_drafts(trial, version, revisions):
                drafts[-1].append(draft)
                trial.save_progress(done=sum(map(len, drafts)))
        except InputError as error:
            fault = format_lazy(_("{name} cannot be used: {error}"), name=version, error=error)
            trial.finish(JobState.FAILED, fault=in_every_language(fault))
            return
        finally:
            drafter_for.cache_clear()  # The next model, or a retraining, needs the memory.
            free_memory()
    summaries = Summary.objects.filter(pk__in=[article.summary_id for article in articles])
    published = dict(summaries.values_list("pk", "text"))
    tasks = [Task(slot.constraints, published.get(article.summary_id or 0)) for article in articles]
    results = [
        [_result(draft, revision, slot) for draft, revision in zip(own, revisions, strict=True)]
        for own in drafts
    ]
    figures = compare(tasks, results, Language(slot.language))
    trial.finish(
        limit=slot.limit, rule=slot.rule, articles=articles, drafts=drafts, figures=figures
    )


def _timed_drafts(
    trial: ModelTrial, version: ModelVersion, revisions: Sequence[Revision]
) -> Iterator[dict[str, Any]]:
    """Draft the articles one at a time, so that each has the seconds that an editor would wait."""
    drafter, slots = _load(trial, version), [trial.slot.styled_constraints]
    if not drafter.is_remote:  # The first draft also pays for loading dictionaries and kernels.
        next(drafter.draft_each([revisions[0].content], slots))
    for revision in revisions:
        stop_if_asked()
        started = time.perf_counter()
        [outcome] = next(drafter.draft_each([revision.content], slots))
        yield {
            "seconds": time.perf_counter() - started,
            "text": outcome.text,
            "error": outcome.error,
            "fallback": outcome.fallback,
        }


def _load(trial: ModelTrial, version: ModelVersion) -> Drafter:
    """Return the drafter that the desk would use, once its base is on this machine."""
    if version.pruned_at:
        raise InputError(_("That model’s files have been removed."))
    while True:
        try:
            if (drafter := drafter_for(version.pk)).is_remote:
                return Drafter(served_for_job(version.pk, stand_in_id(version.language)))
            return drafter
        except StillDownloadingError:
            stop_if_asked()
            trial.save_progress()  # It raises if the trial has been cancelled.
            time.sleep(_POLL_SECONDS)


def _result(draft: dict[str, Any], revision: Revision, slot: Slot) -> Result:
    warnings = check(revision, slot, draft["text"] or "")["warnings"]
    return Result(draft["text"], len(warnings), draft["seconds"], draft["fallback"])
