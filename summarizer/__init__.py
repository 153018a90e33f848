"""Length-limited summaries of news. docs/summarizer.md describes the names offered here."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from summarizer.api import Draft, check, draft, evaluate
    from summarizer.corpus import Article
    from summarizer.errors import InputError
    from summarizer.verifier.verifier import Verifier

__all__ = ["Article", "Draft", "InputError", "Verifier", "check", "draft", "evaluate"]

_MODULES = {"Article": "corpus", "InputError": "errors", "Verifier": "verifier.verifier"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the web server can use the rest of the package without torch."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'api')}"), name)
