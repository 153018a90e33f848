"""Downloading a feed from a server that is not trusted."""

from contextlib import closing
from dataclasses import dataclass
from email.message import Message
from http import HTTPStatus
from urllib.parse import urljoin

from django.utils.translation import gettext_noop
from urllib3 import BaseHTTPResponse

from editorapp.core.outbound.addresses import Target
from editorapp.core.outbound.connections import Deadline, RequestError, connect, retry_after

MAX_SECONDS: float = 30
MAX_MEGABYTES = 16
MAX_REDIRECTS = 5
_MAX_VALIDATOR_LENGTH = 500
_STORED_REASONS = (
    gettext_noop("It leads to a private address. If that is meant, allow those for this source."),
    gettext_noop("The feed did not arrive within the time limit."),
)
"""An upgraded database may have sources that failed with these, so they stay in the catalogue."""


@dataclass(frozen=True)
class Document:
    data: bytes
    etag: str
    last_modified: str
    encoding: str | None = None
    """The charset that the Content-Type header declares."""


def fetch(
    url: str, *, allows_private: bool, etag: str = "", last_modified: str = ""
) -> Document | None:
    """Download the feed, or return `None` if it has not changed. It may raise `RequestError`."""
    deadline = Deadline(MAX_SECONDS)
    conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    conditions = {name: value for name, value in conditions.items() if value}
    first = target = Target.of(url)
    for _ in range(MAX_REDIRECTS + 1):
        headers = conditions | _headers(first, target)
        with connect(target, deadline, allows_private=allows_private) as connection:
            connection.request("GET", target.path, headers=headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                if response.status == HTTPStatus.NOT_MODIFIED and conditions:
                    return None
                if not (location := response.get_redirect_location()):
                    return _read_document(response)
        target = _redirect_target(target, location)
    raise RequestError(gettext_noop("It redirects more often than the limit."), str(MAX_REDIRECTS))


def _headers(first: Target, target: Target) -> dict[str, str]:
    headers = {"Host": target.authority, "User-Agent": "Tanzaku", "Accept-Encoding": "gzip"}
    return headers | first.authorization if first.shares_credentials_with(target) else headers


def _redirect_target(origin: Target, location: str) -> Target:
    try:
        location = location.encode("latin-1").decode()  # Servers send UTF-8 paths unescaped.
        target = Target.of(urljoin(f"{origin.scheme}://{origin.authority}{origin.path}", location))
    except ValueError:
        message = gettext_noop("It redirects to something that is no http or https address.")
        raise RequestError(message) from None
    if (origin.scheme, target.scheme) == ("https", "http"):
        raise RequestError(gettext_noop("It redirects from https to http, which is not safe."))
    return target


def _read_document(response: BaseHTTPResponse) -> Document:
    if response.status != HTTPStatus.OK:
        detail = f"HTTP {response.status}"
        raise RequestError(_explain_status(response.status), detail, retry_after(response))
    max_bytes = MAX_MEGABYTES * 2**20
    is_too_large = (response.length_remaining or 0) > max_bytes
    if is_too_large or len(data := response.read(max_bytes + 1)) > max_bytes:
        raise RequestError(
            gettext_noop("The feed is larger than the limit."), f"{MAX_MEGABYTES} MB"
        )
    header = Message()
    header["Content-Type"] = response.headers.get("Content-Type", "")
    etag = _validator(response.headers.get("ETag", ""))
    last_modified = _validator(response.headers.get("Last-Modified", ""))
    return Document(data, etag, last_modified, header.get_content_charset())


def _explain_status(status: int) -> str:
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return gettext_noop("The server refused access. Check the password or key in the address.")
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return gettext_noop("The server has no feed at this address. Check the address.")
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return gettext_noop("The server is being asked too often. If this lasts, poll less often.")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        return gettext_noop("The server is down or has a fault of its own. Tanzaku will try again.")
    return gettext_noop("The server did not send the feed.")


def _validator(value: str) -> str:
    is_usable = value.isascii() and value.isprintable() and len(value) <= _MAX_VALIDATOR_LENGTH
    return value if is_usable else ""
