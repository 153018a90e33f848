"""What the pages of studies share."""

from collections.abc import Callable, Iterator
from functools import wraps

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from editorapp.core.pages import page, showing_refusal
from editorapp.core.refusal import RefusalError
from editorapp.core.roles import Ability, signed_in
from editorapp.studies.models import Study
from editorapp.studies.running.participation import has_work

CSV = "text/csv; charset=utf-8"
View = Callable[..., HttpResponseBase]


def researchers_page(*states: Study.State) -> Callable[[View], View]:
    """Decorate a researcher's view, which then gets the study in place of its id.

    A refusal, or a study that is not in one of `states`, redirects to the study's overview.
    """

    def decorate(view: View) -> View:
        @page(Ability.RESEARCH, post=True)
        @wraps(view)
        def wrapper(request: HttpRequest, pk: int) -> HttpResponseBase:
            study = get_object_or_404(Study, pk=pk)
            with showing_refusal(request):
                if study.state in states:
                    return view(request, study)
                if study.state == Study.State.PLANNING:
                    raise RefusalError(_("The study has not started."))
                raise RefusalError(_("The study has started, so its plan cannot be changed."))
            return redirect("study", pk)

        return wrapper

    return decorate


planning_page = researchers_page(Study.State.PLANNING)
started_page = researchers_page(Study.State.RUNNING, Study.State.CLOSED)


def is_taking_part(request: HttpRequest, study: Study) -> bool:
    """Return whether the researcher is one of the study's editors, and has not finished."""
    user = signed_in(request)
    if study.state == Study.State.PLANNING:
        return study.editors.contains(user)
    return any(map(has_work, study.participants.filter(user=user)))


def refuse_participant(request: HttpRequest, study: Study) -> None:
    if is_taking_part(request, study):
        raise RefusalError(_("You are one of this study’s editors, so you cannot see this yet."))


def download(
    parts: Iterator[str] | Iterator[bytes], name: str, content_type: str
) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingHttpResponse(parts, content_type=content_type, headers=headers)
