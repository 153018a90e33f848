"""The answer when a request fails. It must work without the database."""

import sys
from http import HTTPStatus

from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), DataError):  # PostgreSQL takes no NUL, even in a search.
        problem = "The request has a NUL character, or a value that is too long to store."
        return HttpResponse(problem, "text/plain", HTTPStatus.BAD_REQUEST)
    is_outage = isinstance(sys.exception(), OperationalError | InterfaceError)
    page = render_to_string("500.html", {"is_outage": is_outage})
    if is_outage:
        return HttpResponse(page, status=HTTPStatus.SERVICE_UNAVAILABLE, headers={"Retry-After": 5})
    return HttpResponse(page, status=HTTPStatus.INTERNAL_SERVER_ERROR)
