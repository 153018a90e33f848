"""Which articles a model has learnt from, recorded without their text."""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import Any

from summarizer.models.folder import STARTER

OPENING = 1000
"""A fingerprint depends on no more of a body than this."""
_HASHED_CHARACTERS = 150


def fingerprint(body: str) -> str:
    """Hash the first letters and digits, so that other spacing or a later paragraph is ignored."""
    letters = [char for char in unicodedata.normalize("NFKC", body[:OPENING]) if char.isalnum()]
    return hashlib.sha256("".join(letters[:_HASHED_CHARACTERS]).encode()).hexdigest()[:12]


def fingerprints(bodies: Iterable[str]) -> list[str]:
    return sorted({fingerprint(body) for body in bodies})


def learnt_by(description: dict[str, Any]) -> frozenset[str] | None:
    """Return the fingerprints of a model's training articles, or `None` if they are unknown."""
    if isinstance(description.get("fingerprints"), list):
        return frozenset(map(str, description["fingerprints"]))
    # The first starter has no list of its own. It is kept under the checksums of its examples.
    heading, *listed = (STARTER / "fingerprints.txt").read_text().splitlines()
    training = str(description.get("training"))
    return frozenset(listed) if all(checksum in training for checksum in heading.split()) else None
