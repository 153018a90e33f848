"""What needs no token: the OpenAPI document, the reference page, and the 404."""

from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import NotFound

from editorapp.api.errors import CODES, ApiError, exception_handler
from editorapp.api.schema import document

View = Callable[[HttpRequest], HttpResponse]


def _public_page(view: View) -> View:
    """Let anyone read the view, and give its errors the API's shape."""

    @login_not_required
    @csrf_exempt
    def page(request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            problem = "This address takes only GET."
            response = exception_handler(ApiError("method_not_allowed", problem))
            response["Allow"] = "GET, HEAD"
            return response
        try:
            return view(request)
        except Exception as error:
            return exception_handler(error)

    return page


@_public_page
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(document(), json_dumps_params={"ensure_ascii": False, "indent": 1})


@_public_page
def reference(request: HttpRequest) -> HttpResponse:
    codes = [(code, status, meaning) for code, (status, meaning) in CODES.items()]
    return render(request, "api/reference.html", {"document": document(), "codes": codes})


@login_not_required
@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    problem = "There is no such address. /api/v1/ lists them all, and most end with a slash."
    return exception_handler(NotFound(problem))
