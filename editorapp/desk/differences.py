"""What changed between two texts, for people to read."""

from typing import Literal, NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from editorapp.articles.models import Revision
from summarizer.text import english
from summarizer.text.language import Language

# Part of a number or of a foreign word would be misread, so each changes as a whole.
_TOKEN = regex.compile(r"\d+(?:[.,．，]\d+)*|\p{Latin}+|[\p{Katakana}ー]+|\X")
_SENTENCE = regex.compile(r"[^。\n]+。*[」』）)]*|。")


class Piece(NamedTuple):
    kind: Literal["same", "del", "ins"]
    text: str


def compare(old: str, new: str) -> list[Piece]:
    pieces = []
    for gone, come in _blocks(_TOKEN.findall(old), _TOKEN.findall(new), bridged=1):
        both = [Piece("same", gone)] if gone == come else [Piece("del", gone), Piece("ins", come)]
        pieces += [piece for piece in both if piece.text]
    return pieces


def changed_sentences(old: Revision, new: Revision) -> list[list[Piece]]:
    """Each passage that differs. The headline counts as one."""
    passages = _blocks(_sentences(old), _sentences(new), bridged=0)
    blocks = [(old.title, new.title), *((gone.rstrip(), come.rstrip()) for gone, come in passages)]
    return [compare(gone, come) for gone, come in blocks if gone != come]


def _sentences(revision: Revision) -> list[str]:
    if revision.language == Language.ENGLISH:
        return [f"{s} " for line in revision.body.splitlines() for s in english.sentences(line)]
    return [s.strip() for s in _SENTENCE.findall(revision.body) if s.strip()]


def _blocks(old: list[str], new: list[str], *, bridged: int) -> list[tuple[str, str]]:
    """Equal and unequal stretches in turn. `bridged` equal characters do not part two changes."""
    blocks: list[tuple[str, str]] = []
    steps, is_changing = Levenshtein.opcodes(old, new).as_list(), False
    for number, (tag, old_start, old_end, new_start, new_end) in enumerate(steps, 1):
        gone, come = "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
        is_bridge = is_changing and len(gone) <= bridged and number < len(steps)
        if is_changing and (tag != "equal" or is_bridge):
            blocks[-1] = (blocks[-1][0] + gone, blocks[-1][1] + come)
        else:
            blocks.append((gone, come))
        is_changing = tag != "equal" or is_bridge
    return blocks
