"""Turning jobs into drafts and requests into help. It brings torch, so it is for workers only."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeVar

from torch.nn.modules.module import register_module_forward_pre_hook

from editorapp.drafting import help_requests, jobs, text_requests, verifiers
from editorapp.drafting.models import VERIFY_QUEUE, Draft, HelpRequest, Job, Recipe, Slot
from editorapp.drafting.verify_requests import NoAnswerError, RemoteVerifier
from editorapp.drafting.versions import NoModelError, current_version_id, files_of, set_aside
from editorapp.drafting.waking import wake
from summarizer.backends.pointer.networks.network import Network
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter, Outcome
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.decoding.weights import DecodingWeights
from summarizer.errors import InputError
from summarizer.text.language import Language
from summarizer.verifier.verdicts import Assessor, Verdict

_MAX_FALLBACKS = 10

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


@lru_cache(maxsize=3)  # One for each language, and a study's.
def drafter_for(version_id: int) -> Drafter:
    try:
        return Drafter.load(files_of(version_id))
    except InputError as error:
        set_aside(version_id, str(error))
        raise


def current_drafter(language: str) -> tuple[int, Drafter]:
    """With its version's id. A damaged version gives way to the one before it."""
    for _ in range(_MAX_FALLBACKS):
        with suppress(InputError):
            return (version_id := current_version_id(language)), drafter_for(version_id)
    return (version_id := current_version_id(language)), drafter_for(version_id)


def give_way_to_help() -> None:
    """From now on, decoding in this process stands still while an editor waits for another's help.

    Low priority is not enough: two busy cores share caches, and slow each other by a quarter.
    """

    def before_step(module: object, _: object) -> None:
        if isinstance(module, Network):
            help_requests.give_way()

    register_module_forward_pre_hook(before_step)


def draft_batch(worker: str, revision_id: int | None = None) -> bool:
    """Claims and drafts one batch. Returns whether there was one."""
    claimed = jobs.claim_jobs(worker, revision_id)
    draft_jobs(claimed, jobs.finish)
    if claimed and verifiers.ready():
        wake(jobs.VERIFY_TASK, queue=VERIFY_QUEUE)
    return bool(claimed)


def draft_jobs(
    claimed: Sequence[Job],
    finish: Callable[[Sequence[tuple[Job, Draft]]], None],
    verifier_id: int | None = None,
    load_verifier: Callable[[], Assessor | None] = lambda: None,
) -> None:
    """Draft one worker's jobs and hand the results to `finish`. Jobs that crash are put back."""
    for batch in _alike(claimed):
        try:
            finish(_draft(batch, verifier_id, load_verifier()))
        except NoModelError as error:  # Another attempt would find none either.
            for job in chain(*batch):
                jobs.fail(job, str(error))
        except Exception as error:
            logger.exception("Drafting failed for %d articles", len(batch))
            ids = [job.pk for job in chain(*batch)]
            unfinished = jobs.running(claimed[0].worker).filter(pk__in=ids)
            jobs.release(unfinished, f"{type(error).__name__}: {error}")


def _alike(claimed: Sequence[Job]) -> list[list[list[Job]]]:
    """Batches of articles that want the same slots from one model, as each article's jobs."""
    by_article: dict[object, list[Job]] = defaultdict(list)
    for job in sorted(claimed, key=lambda job: job.slot_id):
        by_article[job.revision_id, job.recipe_id, job.slot.language].append(job)
    batches: dict[object, list[list[Job]]] = defaultdict(list)
    for own in by_article.values():
        batches[own[0].recipe_id, *(job.slot_id for job in own)].append(own)
    return list(batches.values())


def _usual_recipe(slot: Slot) -> Recipe:
    version_id, _ = current_drafter(slot.language)
    return Recipe(model_version_id=version_id, decoding=Recipe.Decoding.CONSTRAINED)


def _draft(
    batch: Sequence[Sequence[Job]], verifier_id: int | None, verifier: Assessor | None
) -> list[tuple[Job, Draft]]:
    first = batch[0]
    recipe = first[0].recipe or _usual_recipe(first[0].slot)
    backend = drafter_for(recipe.model_version_id).backend
    drafted = Drafter(backend, verifier).draft_each(
        [own[0].revision.content for own in batch], [recipe.constraints(job.slot) for job in first]
    )
    results = []
    for job, outcome in zip(chain(*batch), chain(*drafted), strict=True):
        if outcome.text is None:
            jobs.fail(job, outcome.error)
        elif recipe.decoding == Recipe.Decoding.FREE and job.slot.constraints.fits(outcome.text):
            jobs.fail(job, "The draft did not run over the limit.")
        else:
            draft = Draft(
                revision=job.revision,
                slot=job.slot,
                model_version_id=recipe.model_version_id,
                verifier_id=verifier_id,
                settings=_record(job.slot, recipe, outcome, backend.decoding),
                text=outcome.text,
            )
            results.append((job, draft))
    return results


def _record(
    slot: Slot, recipe: Recipe, outcome: Outcome, weights: DecodingWeights
) -> dict[str, Any]:
    budget = outcome.candidate and outcome.candidate.budget
    record = {
        "decoding": recipe.decoding,
        "limit": slot.limit,
        "rule": slot.rule,
        "budget": budget and budget.characters,
        "excess": slot.excess(outcome.text or ""),
    }
    if recipe.decoding != Recipe.Decoding.FREE:
        record["weights"] = asdict(weights)
    if outcome.assessment:
        record["verdicts"] = {name: round(getattr(outcome.assessment, name), 3) for name in Verdict}
    return record


def answer(request_id: int) -> None:
    if request_id == text_requests.ANY:
        _draft_loose_text()
    else:
        _help(request_id)


def _help(request_id: int) -> None:
    if (request := help_requests.take(request_id)) is None:
        return
    try:
        version_id = request.model_version_id or current_drafter(request.slot.language)[0]
        texts = _ranked(partial(_suggest, request), drafter_for(version_id), request.verifier_id)
        help_requests.finish(request, texts, version_id)
    except NoModelError:
        help_requests.fail(request)
    except Exception:
        logger.exception("The request for help failed")
        help_requests.fail(request)


def _ranked(work: Callable[[Drafter], Result], drafter: Drafter, verifier_id: int | None) -> Result:
    """Do the work with the verifier's ranking, or without it if that does not come in time."""
    if verifier_id:
        with suppress(NoAnswerError):
            return work(Drafter(drafter.backend, RemoteVerifier(verifier_id, is_urgent=True)))
    return work(drafter)


def _suggest(request: HelpRequest, drafter: Drafter) -> list[str]:
    article, constraints = request.revision.content, request.constraints
    if request.kind == HelpRequest.Kind.ALTERNATIVES:
        return alternatives(drafter, article, constraints, request.text)
    if request.kind == HelpRequest.Kind.SHORTEN:
        text = shortened(drafter, article, constraints, request.text)
    else:
        text = next(drafter.draft([article], **vars(constraints))).text
    return [] if text is None else [text]


def _draft_loose_text() -> None:
    """Editors who wait are helped before each step, wherever their messages stand in the queue."""
    _help_all()
    if (request := text_requests.take()) is None:
        return
    article, constraints = Article(request.title, request.body), request.constraints
    try:
        version_id, drafter = current_drafter(request.language)
        verifier_id = verifiers.ready() if request.language == Language.JAPANESE else None
        best = _ranked(
            lambda d: next(d.draft([article], **vars(constraints))), drafter, verifier_id
        )
        texts = [] if best.text is None else [best.text]
        if texts and request.count > 1:
            _help_all()
            texts += _ranked(
                lambda d: alternatives(d, article, constraints, texts[0]), drafter, verifier_id
            )
        text_requests.finish(request, texts[: request.count], best.error, version_id)
    except NoModelError:
        text_requests.fail(request)
    except Exception:
        logger.exception("Drafting a text for the API failed")
        text_requests.fail(request)


def _help_all() -> None:
    waiting = help_requests.recent().filter(state=Job.State.WAITING).order_by("pk")
    for request_id in waiting.values_list("pk", flat=True):
        _help(request_id)
