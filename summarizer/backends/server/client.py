"""Requests to the server, side by side. Nothing that it says of an error is passed on.

An error's text may repeat the key, so a failure becomes a `Fallback` and nothing more.
"""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from email.utils import parsedate_to_datetime
from math import inf
from time import monotonic, sleep, time
from typing import Any, NamedTuple

import httpx2
import openai
from openai.types.chat import ChatCompletionMessageParam

from summarizer.backends.fallback import Fallback
from summarizer.backends.server.health import Health
from summarizer.errors import InputError
from summarizer.messages import Message, gettext_noop
from summarizer.models.served import ServerSettings

Messages = list[ChatCompletionMessageParam]
Answer = str | Fallback
"""What the model wrote, or why there is no text. A `Fallback` is a `str` too: test for it first."""

_TEMPERATURE = 0.7
_MAX_RESPONSE_BYTES = 4_000_000
_MIN_SECRET_LENGTH = 8
"""A shorter key is a placeholder, such as `ollama`, which an article may well contain."""
_FAULT_BY_STATUS = {
    401: Fallback.UNAUTHORIZED,
    402: Fallback.RATE_LIMITED,
    403: Fallback.UNAUTHORIZED,
    404: Fallback.NOT_FOUND,
    405: Fallback.NOT_FOUND,
    408: Fallback.SERVER_ERROR,
    429: Fallback.RATE_LIMITED,
}


class Request(NamedTuple):
    messages: Messages
    n: int


class Client:
    def __init__(self, settings: ServerSettings, api_key: str) -> None:
        self._key = api_key.strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(Message(gettext_noop("The key can have only ASCII characters.")))
        self._settings = settings
        self._openai = openai.OpenAI(
            base_url=settings.base_url,
            api_key=self._key or "none",  # The client insists on one.
            max_retries=0,
            # A redirect would take the article to a host that nobody chose.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        self._pool = ThreadPoolExecutor(settings.concurrency)
        self._health = Health(max_failures=3 * settings.concurrency)
        self._takes_options = True

    def ask(self, requests: Sequence[Request], deadline: float = inf) -> list[list[Answer]]:
        """Return at least one answer for each request, by `deadline` on the monotonic clock."""
        futures = [self._pool.submit(self._ask, request, deadline) for request in requests]
        try:
            done, _ = wait(futures, None if deadline == inf else deadline - monotonic() + 0.2)
        finally:
            for future in futures:
                future.cancel()
        return [future.result() if future in done else [Fallback.TIMEOUT] for future in futures]

    def _ask(self, request: Request, deadline: float) -> list[Answer]:
        """Ask once. If the options are rejected, as many servers reject `n`, ask without them."""
        if not self._takes_options:
            return self._send(request.messages, {}, deadline)
        options = {"temperature": _TEMPERATURE, "max_tokens": self._settings.max_tokens}
        answers = self._send(request.messages, options | {"n": request.n}, deadline)
        if answers[0] is Fallback.BAD_REQUEST:
            answers = self._send(request.messages, {}, deadline)
            if not isinstance(answers[0], Fallback):
                self._takes_options = False
        return answers

    def _send(self, messages: Messages, options: dict[str, Any], deadline: float) -> list[Answer]:
        while delay := self._health.delay():
            if delay > min(self._settings.timeout, deadline - monotonic()):
                return [self._health.fault]
            sleep(delay)
        timeout = min(self._settings.timeout, deadline - monotonic())
        if timeout <= 0:
            return [Fallback.TIMEOUT]
        retry_after = 0.0
        try:
            answers = self._answers(self._post(messages, options, timeout))
        except openai.APIStatusError as error:
            fault = _fault_for(error)
            retry_after = _seconds(error.response.headers.get("retry-after", ""))
        except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
            fault = Fallback.TIMEOUT
        except (openai.APIConnectionError, httpx2.RequestError):
            fault = Fallback.UNREACHABLE
        except ValueError:
            fault = Fallback.MALFORMED
        else:
            self._health.record_answer()
            return answers
        is_hurried = fault == Fallback.TIMEOUT and timeout < self._settings.timeout
        is_about_article = fault in (Fallback.BAD_REQUEST, Fallback.REFUSED)
        if not is_about_article and not (is_hurried and self._health.has_answered_lately):
            self._health.record_fault(fault, retry_after)
        return [fault]

    def _post(self, messages: Messages, options: dict[str, Any], timeout: float) -> object:
        """Return the response's JSON. It is read in parts, as some servers send spaces for ever."""
        end, body = monotonic() + timeout, bytearray()
        with self._openai.chat.completions.with_streaming_response.create(
            model=self._settings.model, messages=messages, timeout=timeout, **options
        ) as response:
            for part in response.iter_bytes():
                body += part
                if monotonic() > end:
                    raise TimeoutError
                if len(body) > _MAX_RESPONSE_BYTES:
                    raise ValueError("too long")
        return json.loads(body)

    def _answers(self, completion: object) -> list[Answer]:
        match completion:
            case {"choices": list(choices)}:
                return [self._answer(choice) for choice in choices] or [Fallback.EMPTY]
        raise ValueError("no choices")

    def _answer(self, choice: object) -> Answer:
        match choice:
            case {"finish_reason": "content_filter"}:
                return Fallback.REFUSED
            case {"message": {"refusal": str(refusal)}} if refusal:
                return Fallback.REFUSED
            case {"finish_reason": "length" | "abort" | "error"}:
                return Fallback.CUT_OFF
            case {"message": {"content": str(text)}}:
                pass
            case {"message": {"content": list(parts)}}:
                text = "".join(str(p.get("text", "")) for p in parts if isinstance(p, dict))
            case _:
                return Fallback.EMPTY
        has_key = len(self._key) >= _MIN_SECRET_LENGTH and self._key in text
        return Fallback.MALFORMED if has_key else text


def _fault_for(error: openai.APIStatusError) -> Fallback:
    if error.code == "content_filter":
        return Fallback.REFUSED
    by_class = {3: Fallback.NOT_FOUND, 4: Fallback.BAD_REQUEST}
    usual = by_class.get(error.status_code // 100, Fallback.SERVER_ERROR)
    return _FAULT_BY_STATUS.get(error.status_code, usual)


def _seconds(retry_after: str) -> float:
    """Read a `Retry-After` header, which holds seconds or a date."""
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError):
        return parsedate_to_datetime(retry_after).timestamp() - time()
    return 0
