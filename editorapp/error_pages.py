"""The 400 and 500 pages. They must work without a session or a database."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from editorapp.api.errors import exception_handler
from editorapp.articles.models import MAX_BODY_LENGTH
from editorapp.core.database import OUTAGE_ERRORS


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return exception_handler(exception)
    status = HTTPStatus.BAD_REQUEST
    if isinstance(exception, RequestDataTooBig):
        status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        problem = _(
            "That is more than the %(megabytes)d MB that one request may carry. An article may "
            "have %(characters)s characters. Shorten the text and send it again."
        ) % {
            "megabytes": settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20,
            "characters": f"{MAX_BODY_LENGTH:,}",
        }
    elif isinstance(exception, DisallowedHost):
        problem = _("Tanzaku does not answer to this address. An admin sets it in TANZAKU_URL.")
    else:
        problem = _("It was incomplete, or had too many fields. Reload the page and try again.")
    if request.content_type == "application/json":
        return JsonResponse({"detail": problem}, status=status)
    return HttpResponse(render_to_string("400.html", {"problem": problem}), status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), DataError):  # PostgreSQL takes no NUL, even in a search.
        problem = "The request has a NUL character, or a value that is too long to store."
        return HttpResponse(problem, "text/plain", HTTPStatus.BAD_REQUEST)
    is_outage = isinstance(sys.exception(), OUTAGE_ERRORS)
    page = render_to_string("500.html", {"is_outage": is_outage})
    if is_outage:
        return HttpResponse(page, status=HTTPStatus.SERVICE_UNAVAILABLE, headers={"Retry-After": 5})
    return HttpResponse(page, status=HTTPStatus.INTERNAL_SERVER_ERROR)
