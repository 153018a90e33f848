"""Answering requests for help, and the API's texts. It imports torch, so it is for workers only."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from editorapp.drafting import verifiers
from editorapp.drafting.drafters import drafter_for, load_model
from editorapp.drafting.models import HelpRequest, ModelVersion, TextRequest
from editorapp.drafting.reasons import BASE_UNAVAILABLE
from editorapp.drafting.remote_verifier import NoAnswerError, RemoteVerifier
from editorapp.drafting.versions import NoModelError
from editorapp.jobs.running import run_all, run_next
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.models.pretrained import BaseUnavailableError
from summarizer.text.language import Language

Result = TypeVar("Result")


def answer_all() -> None:
    """Help the editors who wait, and then draft one of the API's texts."""
    _help_editors()
    run_next(TextRequest.objects.order_by("pk"), _draft_text)


def _help_editors() -> None:
    run_all(HelpRequest.objects.order_by("created_at"), _answer_help)


def _answer_help(request: HelpRequest) -> None:
    slot = request.slot
    try:
        version_id = request.model_version_id or load_model(slot.language, slot.pk).version_id
        texts = _with_verifier(partial(_suggest, request), version_id, request.verifier_id)
    except NoModelError as error:
        request.fail(str(error))
    except BaseUnavailableError:  # Nothing may stand in for a study's model.
        request.fail(BASE_UNAVAILABLE)
    else:
        request.finish(answers=texts, model_version=version_id)


def _suggest(request: HelpRequest, drafter: Drafter) -> list[str]:
    article = request.revision.content
    constraints = request.constraints
    if request.kind == HelpRequest.Kind.ALTERNATIVES:
        return alternatives(drafter, article, constraints, request.text)
    if request.kind == HelpRequest.Kind.SHORTEN:
        text = shortened(drafter, article, constraints, request.text)
    else:
        text = next(drafter.draft([article], **vars(constraints))).text
    return [] if text is None else [text]


def _draft_text(request: TextRequest) -> None:
    try:
        version_id = load_model(request.language, request.slot_id).version_id
    except NoModelError as error:
        request.fail(str(error))
        return
    article = Article(request.title, request.body)
    constraints = request.constraints
    verifier_id = verifiers.ready() if request.language == Language.JAPANESE else None
    best = _with_verifier(
        lambda drafter: next(drafter.draft([article], **vars(constraints))), version_id, verifier_id
    )
    texts = [] if best.text is None else [best.text]
    if texts and request.count > 1:
        _help_editors()
        others = partial(alternatives, article=article, constraints=constraints, text=texts[0])
        texts += _with_verifier(others, version_id, verifier_id)
    name = ModelVersion.objects.values_list("name", flat=True).get(pk=version_id)
    request.finish(answers=texts[: request.count], error=best.error, model_name=name)


def _with_verifier(
    work: Callable[[Drafter], Result], version_id: int, verifier_id: int | None
) -> Result:
    """Do the work with the verifier's ranking, or without it if that does not come in time."""
    drafter = drafter_for(version_id)
    if verifier_id:
        with suppress(NoAnswerError):
            return work(Drafter(drafter.backend, RemoteVerifier(verifier_id, is_urgent=True)))
    return work(drafter)
