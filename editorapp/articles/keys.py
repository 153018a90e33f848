"""Making an article's key from a sender's id."""

import hashlib

from editorapp.articles.models import MAX_KEY_LENGTH

# Where an id is taken, a story's key is that id, one of these, and what tells the story apart.
APART = "~"
"""Before a hash of the text, for a story that was set apart in an upload's preview."""
OF_SOURCE = "@source-"
"""Before the number of the origin that polled the story."""
IN_FEED = "#"
"""Before the link or a hash of the headline, for stories of one feed that share an id."""
RETIRED = "/erased-"
"""Before the number of an article that retention has erased, once a new story has its id."""


def fit_key(identifier: str) -> str:
    """Return the id on one line, and shortened with a hash if it is too long for a key."""
    key = " ".join(identifier.split())
    if len(key) <= MAX_KEY_LENGTH:
        return key
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:32]
    return f"{key[: MAX_KEY_LENGTH - 33]}#{digest}"
