"""Answering requests for help, and the API's texts. It imports torch, so it is for workers only."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from editorapp.drafting import verifiers
from editorapp.drafting.drafters import drafter_for, load_model, served_for_job, stand_in_id
from editorapp.drafting.help_requests import seconds_for_server
from editorapp.drafting.models import HelpRequest, ModelVersion, TextRequest
from editorapp.drafting.reasons import BASE_UNAVAILABLE, MODEL_UNAVAILABLE
from editorapp.drafting.remote_verifier import NoAnswerError, RemoteVerifier
from editorapp.drafting.versions import NoModelError
from editorapp.jobs.models import Job
from editorapp.jobs.running import run_all, run_next
from summarizer.backends.fallback import Fallback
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
        model = _Model(version_id, request, may_stand_in=not request.model_version_id)
        texts = model.run(partial(_suggest, request), request.verifier_id)
    except NoModelError as error:
        request.fail(str(error))
    except BaseUnavailableError:  # Nothing may stand in for a study's model.
        request.fail(BASE_UNAVAILABLE)
    else:
        if fault := model.fault:
            request.fail(fault.english)
        else:
            request.finish(answers=texts, model_version=model.writer_id)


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
        model = _Model(load_model(request.language, request.slot_id).version_id, request)
    except NoModelError as error:
        request.fail(str(error))
        return
    article = Article(request.title, request.body)
    constraints = request.constraints
    verifier_id = verifiers.ready() if request.language == Language.JAPANESE else None
    best = model.run(
        lambda drafter: next(drafter.draft([article], **vars(constraints))), verifier_id
    )
    if best.error in MODEL_UNAVAILABLE:
        request.fail(best.error)
        return
    texts = [] if best.text is None else [best.text]
    if texts and request.count > 1:
        _help_editors()
        model.stop_asking()
        others = partial(alternatives, article=article, constraints=constraints, text=texts[0])
        texts += model.run(others, verifier_id)
    name = ModelVersion.objects.values_list("name", flat=True).get(pk=model.writer_id)
    request.finish(answers=texts[: request.count], error=best.error, model_name=name)


class _Model:
    """The model that answers one request. A server is asked nothing twice."""

    def __init__(self, version_id: int, request: Job, *, may_stand_in: bool = True) -> None:
        self._version_id, self._local_id, self._served = version_id, None, None
        drafter = drafter_for(version_id)
        if drafter.is_remote:
            self._local_id = stand_in_id(drafter.language) if may_stand_in else None
            seconds = seconds_for_server(request.created_at)
            self._served = served_for_job(version_id, self._local_id, seconds)

    @property
    def writer_id(self) -> int:
        """Return the model that wrote the answers."""
        has_stood_in = self._served and self._served.fallback
        return self._local_id if self._local_id and has_stood_in else self._version_id

    @property
    def fault(self) -> Fallback | None:
        """Return why the server could not be used, if no model stood in."""
        reason = self._served.fallback if self._served and not self._local_id else None
        return reason if reason and (reason.is_outage or reason == Fallback.WITHHELD) else None

    def stop_asking(self) -> None:
        """Make do with the candidates that a server has given so far."""
        self._served = self._served and replace(self._served, may_ask=False)

    def run(self, work: Callable[[Drafter], Result], verifier_id: int | None) -> Result:
        """Do the work with the verifier's ranking, or without it if that does not come in time."""
        backend = self._served or drafter_for(self._version_id).backend
        if verifier_id:
            with suppress(NoAnswerError):
                return work(Drafter(backend, RemoteVerifier(verifier_id, is_urgent=True)))
        return work(Drafter(backend))
