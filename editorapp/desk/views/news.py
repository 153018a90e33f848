"""The call that keeps the news strip up to date. It never waits, and is not activity."""

from dataclasses import asdict

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse

from editorapp.core.pages import page
from editorapp.core.roles import Ability, abilities_of, signed_in
from editorapp.desk import news


@page()
def latest(request: HttpRequest) -> HttpResponse:
    """Answer with the news, or with 204 if the page's `version` still holds."""
    editor = signed_in(request)
    abilities = abilities_of(editor)  # Not through `page`, which would read them a second time.
    if Ability.EDIT not in abilities:
        raise PermissionDenied
    if news.is_in_study_item(editor):
        return JsonResponse({"version": "", "items": [], "isInStudy": True})
    is_chief = Ability.REVIEW in abilities
    version = news.version(with_reviews=is_chief)
    if request.GET.get("version") == version:
        return HttpResponse(status=204)
    items = (news.submissions_for(editor) if is_chief else []) + news.stories_for(editor)
    return JsonResponse({"version": version, "items": [asdict(item) for item in items]})
