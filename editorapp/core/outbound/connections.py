"""Connecting to a server that is not trusted.

The socket is opened here and handed to urllib3. So it leads to the very address that was checked,
no proxy comes between, and a timer can cut it whatever the server is slow about.
"""

import logging
import math
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from http.client import HTTPException

from django.utils.translation import gettext_noop
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from editorapp.core.outbound.addresses import Target, is_public

_CONNECT_TIMEOUT = 8
"""In seconds, for each address of a name, so that a dead one leaves time for the next."""
_MAX_RETRY_SECONDS = 24 * 3600

# Its warning about a malformed header quotes the query.
logging.getLogger("urllib3.connection").setLevel(logging.ERROR)


class RequestError(Exception):
    """A message id and a detail. Neither quotes the URL, or anything that the server wrote."""

    def __init__(self, message: str, detail: str = "", retry_seconds: int = 0) -> None:
        super().__init__(message, detail)
        self.message, self.detail, self.retry_seconds = message, detail, retry_seconds


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def seconds_left(self) -> float:
        """Return the time that is left, or raise `RequestError` if there is none."""
        if (left := self._end - time.monotonic()) <= 0:
            message = gettext_noop("The server did not answer within the time limit.")
            raise RequestError(message, f"{self._seconds:g} s") from None
        return left


@contextmanager
def connect(
    target: Target, deadline: Deadline, *, allows_private: bool
) -> Iterator[HTTPConnection]:
    """Yield a connection that is cut at the deadline. A failure raises `RequestError`."""
    try:
        addresses = _resolve(target, deadline)
        if not allows_private and (private := [one for one in addresses if not is_public(one)]):
            message = gettext_noop(
                "It leads to a private address. If that is meant, tick “Allow private addresses”."
            )
            raise RequestError(message, private[0])
        with (
            _open_socket(addresses, target.port, deadline) as plain,
            _shut_down_at(deadline, plain),
            closing(HTTPConnection(target.host, target.port, timeout=None)) as connection,
        ):
            connection.sock = _start_tls(plain, target) if target.scheme == "https" else plain
            yield connection
    except (OSError, HTTPError, HTTPException, ValueError) as error:
        deadline.seconds_left()
        raise _to_request_error(error) from None
    deadline.seconds_left()  # An answer that was cut can look whole.


def retry_after(response: BaseHTTPResponse) -> int:
    """Return the wait that Retry-After asks for, as seconds or as a date, or else 0."""
    try:
        seconds = Retry(retry_after_max=_MAX_RETRY_SECONDS).get_retry_after(response)
    except (InvalidHeader, ValueError, OverflowError):
        return 0
    return math.ceil(seconds or 0)


def _resolve(target: Target, deadline: Deadline) -> list[str]:
    """Return the host's addresses. It asks in a thread, since the resolver takes no timeout."""
    found: Future[list[str]] = Future()

    def ask() -> None:
        try:
            answers = socket.getaddrinfo(target.host, target.port, type=socket.SOCK_STREAM)
            found.set_result([str(answer[4][0]) for answer in answers])
        except Exception as error:
            found.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return found.result(deadline.seconds_left())


def _open_socket(addresses: list[str], port: int, deadline: Deadline) -> socket.socket:
    for address in addresses[:-1]:
        timeout = min(_CONNECT_TIMEOUT, deadline.seconds_left())
        with suppress(OSError):
            return socket.create_connection((address, port), timeout)
    return socket.create_connection((addresses[-1], port), deadline.seconds_left())


def _start_tls(plain: socket.socket, target: Target) -> ssl.SSLSocket:
    return ssl.create_default_context().wrap_socket(plain, server_hostname=target.host.rstrip("."))


@contextmanager
def _shut_down_at(deadline: Deadline, plain: socket.socket) -> Iterator[None]:
    def cut() -> None:
        with suppress(OSError):
            handle.shutdown(socket.SHUT_RDWR)

    with plain.dup() as handle:  # TLS takes over the original.
        timer = threading.Timer(deadline.seconds_left(), cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()


def _to_request_error(error: Exception) -> RequestError:
    if isinstance(error, socket.gaierror):
        return RequestError(gettext_noop("The server’s name was not found. Check the address."))
    if isinstance(error, ssl.SSLCertVerificationError):
        message = gettext_noop("The server’s certificate cannot be trusted.")
        return RequestError(message, error.verify_message)
    if isinstance(error, OSError) and error.strerror:
        return RequestError(gettext_noop("The connection to the server failed."), error.strerror)
    message = gettext_noop("The server’s answer was broken off or malformed.")
    return RequestError(message, type(error).__name__)
