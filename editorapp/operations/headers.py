"""What every response tells the browser, beyond what Django's own middleware does."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

_Handler = Callable[[HttpRequest], HttpResponseBase]
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
}


def protective_headers(get_response: _Handler) -> _Handler:
    """The outermost middleware, so that static files, redirects and errors have them too."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for name, value in _HEADERS.items():
            response[name] = value
        return response

    return respond
