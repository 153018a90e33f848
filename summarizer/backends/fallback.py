"""Why the local model wrote a draft in place of a model server. The values are stored."""

from enum import StrEnum

from summarizer.messages import gettext_noop


class Fallback(StrEnum):
    WITHHELD = "withheld"
    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    UNAUTHORIZED = "unauthorized"
    NO_KEY = "no_key"
    """The desk has a key for it that this worker cannot read, so nothing was sent."""
    NOT_FOUND = "not_found"
    BAD_REQUEST = "bad_request"
    MALFORMED = "malformed"
    EMPTY = "empty"
    REFUSED = "refused"
    CUT_OFF = "cut_off"
    UNFIT = "unfit"
    SHORTENED = "shortened"
    """The server wrote the text, and the local model left words out."""

    @property
    def english(self) -> str:
        """Return the reason as a sentence, which is also its id in a message catalogue."""
        return _MESSAGES[self]

    @property
    def is_outage(self) -> bool:
        """Return whether the server itself needs attention, whatever the article."""
        return self in _OUTAGES


_OUTAGES = {
    Fallback.TIMEOUT: gettext_noop("The model server did not answer in time."),
    Fallback.UNREACHABLE: gettext_noop("The model server could not be reached."),
    Fallback.RATE_LIMITED: gettext_noop("The model server's rate limit or quota was reached."),
    Fallback.SERVER_ERROR: gettext_noop("The model server reported an error of its own."),
    Fallback.UNAUTHORIZED: gettext_noop("The model server did not accept the key."),
    Fallback.NO_KEY: gettext_noop("The worker cannot read the model server's key."),
    Fallback.NOT_FOUND: gettext_noop("The model server has no such model or address."),
    Fallback.BAD_REQUEST: gettext_noop(
        "The model server rejected the request. Check the model's name, and the server's log."
    ),
    Fallback.MALFORMED: gettext_noop(
        "The model server's answer was not a chat completion. Check its address."
    ),
}
_MESSAGES = _OUTAGES | {
    Fallback.WITHHELD: gettext_noop("The article may not be sent to the model server."),
    Fallback.EMPTY: gettext_noop("The model server's answer was empty."),
    Fallback.REFUSED: gettext_noop("The model server declined to summarize the article."),
    Fallback.CUT_OFF: gettext_noop("The model server's answer was cut off at its token limit."),
    Fallback.UNFIT: gettext_noop(
        "None of the model server's texts fitted the limit and passed the checks."
    ),
    Fallback.SHORTENED: gettext_noop("The model server's text was too long, and was shortened."),
}
