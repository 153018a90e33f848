"""Downloading a feed from a server that is not trusted.

The socket is opened here and handed to urllib3. So it leads to the very address that was checked,
no proxy comes between, and a timer can cut it whatever the server is slow about.
"""

import logging
import socket
import ssl
import threading
import time
from base64 import b64encode
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException
from urllib.parse import urljoin

from django.utils.translation import gettext_noop
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError

from editorapp.sources.addresses import Target, is_public

MAX_SECONDS: float = 30
MAX_MEGABYTES = 16
MAX_REDIRECTS = 5
_CONNECT_SECONDS = 8
"""For each address of a name, so that a dead one leaves time for the next."""
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_VALIDATOR_LENGTH = 500
_CHUNK = 2**16

# Its warning about a malformed header quotes the query.
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)


class FetchError(Exception):
    """A message id and a detail. Neither quotes the URL, or anything that the server wrote."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message, detail)
        self.message, self.detail = message, detail


@dataclass(frozen=True)
class Document:
    data: bytes
    etag: str
    last_modified: str


def fetch(
    url: str, *, allows_private: bool, etag: str = "", last_modified: str = ""
) -> Document | None:
    """None if the server says that nothing has changed. Raises `FetchError`."""
    deadline = time.monotonic() + MAX_SECONDS
    conditions = {"If-None-Match": etag, "If-Modified-Since": last_modified}
    conditions = {name: value for name, value in conditions.items() if value}
    first = target = Target.of(url)
    for _ in range(MAX_REDIRECTS + 1):
        headers = conditions | _headers(first, target)
        with _answer(target, headers, deadline, allows_private=allows_private) as response:
            if response.status == HTTPStatus.NOT_MODIFIED and conditions:
                return None
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return _document(response)
        target = _redirected(target, response.headers["Location"])
    raise FetchError(gettext_noop("It redirects more often than the limit."), str(MAX_REDIRECTS))


def _headers(first: Target, target: Target) -> dict[str, str]:
    headers = {"Host": target.authority, "User-Agent": "Tanzaku", "Accept-Encoding": "gzip"}
    if first.credentials and first.shares_credentials_with(target):
        headers["Authorization"] = f"Basic {b64encode(first.credentials).decode()}"
    return headers


def _redirected(origin: Target, location: str) -> Target:
    try:
        location = location.encode("latin-1").decode()  # Servers send UTF-8 paths unescaped.
        target = Target.of(urljoin(f"{origin.scheme}://{origin.authority}{origin.path}", location))
    except ValueError:
        message = gettext_noop("It redirects to something that is no http or https address.")
        raise FetchError(message) from None
    if (origin.scheme, target.scheme) == ("https", "http"):
        raise FetchError(gettext_noop("It redirects from https to http, which is not safe."))
    return target


def _document(response: BaseHTTPResponse) -> Document:
    if response.status != HTTPStatus.OK:
        message = gettext_noop("The server did not send the feed. Check the address and password.")
        raise FetchError(message, f"HTTP {response.status}")
    most = MAX_MEGABYTES * 2**20
    declared = response.length_remaining or 0
    data = bytearray()
    while max(declared, len(data)) <= most and (chunk := response.read(_CHUNK)):
        data += chunk
    if max(declared, len(data)) > most:
        raise FetchError(gettext_noop("The feed is larger than the limit."), f"{MAX_MEGABYTES} MB")
    validators = (_validator(response.headers.get(name, "")) for name in ("ETag", "Last-Modified"))
    return Document(bytes(data), *validators)


def _validator(value: str) -> str:
    is_usable = value.isascii() and value.isprintable() and len(value) <= _MAX_VALIDATOR_LENGTH
    return value if is_usable else ""


@contextmanager
def _answer(
    target: Target, headers: dict[str, str], deadline: float, *, allows_private: bool
) -> Iterator[BaseHTTPResponse]:
    try:
        addresses = _look_up(target, deadline)
        if not allows_private and (private := [one for one in addresses if not is_public(one)]):
            message = gettext_noop(
                "It leads to a private address. If that is meant, allow those for this source."
            )
            raise FetchError(message, private[0])
        with (
            _connect(addresses, target.port, deadline) as plain,
            _cut_at(deadline, plain),
            closing(HTTPConnection(target.host, target.port, timeout=None)) as connection,
        ):
            connection.sock = _secured(plain, target) if target.scheme == "https" else plain
            connection.request("GET", target.path, headers=headers, preload_content=False)
            with closing(connection.getresponse()) as response:
                yield response
    except (OSError, HTTPError, HTTPException, ValueError) as error:
        _time_left(deadline)
        raise _explained(error) from None
    _time_left(deadline)  # A body that was cut can look whole.


def _look_up(target: Target, deadline: float) -> list[str]:
    """In a thread, since the resolver takes no time limit."""
    found: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answers = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
            found.set_result([str(answer[4][0]) for answer in answers])
        except Exception as error:
            found.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return found.result(_time_left(deadline))


def _connect(addresses: list[str], port: int, deadline: float) -> socket.socket:
    for address in addresses[:-1]:
        with suppress(OSError):
            return _open(address, port, min(_CONNECT_SECONDS, _time_left(deadline)))
    return _open(addresses[-1], port, _time_left(deadline))


def _open(address: str, port: int, seconds: float) -> socket.socket:
    opened = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
    try:
        opened.settimeout(seconds)
        opened.connect((address, port))
    except OSError:
        opened.close()
        raise
    return opened


def _secured(plain: socket.socket, target: Target) -> ssl.SSLSocket:
    return ssl.create_default_context().wrap_socket(plain, server_hostname=target.host.rstrip("."))


@contextmanager
def _cut_at(deadline: float, plain: socket.socket) -> Iterator[None]:
    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with plain.dup() as handle:  # TLS takes over the original.
        timer = threading.Timer(_time_left(deadline), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        message = gettext_noop("The feed did not arrive within the time limit.")
        raise FetchError(message, f"{MAX_SECONDS:g} s") from None
    return left


def _explained(error: Exception) -> FetchError:
    if isinstance(error, socket.gaierror):
        return FetchError(gettext_noop("The server’s name was not found. Check the address."))
    if isinstance(error, ssl.SSLCertVerificationError):
        message = gettext_noop("The server’s certificate cannot be trusted.")
        return FetchError(message, error.verify_message)
    if isinstance(error, OSError) and error.strerror:
        return FetchError(gettext_noop("The connection to the server failed."), error.strerror)
    message = gettext_noop("The server’s answer was broken off or malformed.")
    return FetchError(message, type(error).__name__)
