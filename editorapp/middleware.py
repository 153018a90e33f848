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


def security_headers(get_response: _Handler) -> _Handler:
    """Add the headers that Django lacks. List it first, to cover static files and errors too."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for name, value in _HEADERS.items():
            response[name] = value
        return response

    return middleware
