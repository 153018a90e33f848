"""Every reason why a `Drafter` gives no draft. The desk recognises them to translate them.

A model server's are the messages of `Fallback`.
"""

from summarizer.decoding.constraints import DraftConstraints
from summarizer.text.language import Language


def unreadable(language: Language) -> str:
    return f"The article does not begin with {language.name.title()} text."


def nothing_fits(constraints: DraftConstraints) -> str:
    if constraints.least:
        return f"No well-formed draft has {constraints.least:g} to {constraints.limit} characters."
    return f"No well-formed draft fits in {constraints.limit} characters."
