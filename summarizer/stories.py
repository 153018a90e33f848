"""CNN/Daily Mail `.story` files: an article, then each highlight under a line `@highlight`."""

import re
from collections.abc import Iterator
from pathlib import Path

from summarizer.errors import InputError
from summarizer.jsonlines import Row
from summarizer.textfiles import read_text

SUFFIX = ".story"
_HIGHLIGHT = re.compile(r"^[ \t]*@highlight[ \t]*$", re.MULTILINE)
# The tokenised stories of See et al. spell their brackets as the Penn Treebank does.
_BRACKET = re.compile(r"(?<!\S)-([LR][RSC]B)-(?!\S)", re.IGNORECASE)
_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}


def read_stories(path: Path) -> Iterator[Row]:
    """Read one story, or a folder's stories in order of name. A story's id is its file's stem."""
    files = [path]
    if path.is_dir():
        # A name with a leading dot is not a story, but what macOS leaves beside one.
        files = sorted(f for f in path.iterdir() if f.suffix.lower() == SUFFIX and f.name[0] != ".")
    if not files:
        raise InputError(f"{path}: is a folder with no {SUFFIX} files. Give a file of JSON lines.")
    return map(_story, files)


def _story(path: Path) -> Row:
    text = "\n".join(read_text(path).lstrip("\ufeff").splitlines())
    body, *highlights = _HIGHLIGHT.split(_BRACKET.sub(lambda m: _BRACKETS[m[1].upper()], text))
    fields = {"id": path.stem, "body": body.strip()}
    if lines := [" ".join(highlight.split()) for highlight in highlights if highlight.strip()]:
        fields["summary"] = "\n".join(lines)
    return Row(path, 1, fields)
