"""From what a user calls a model to its files."""

from pathlib import Path

from summarizer.models.folder import PRETRAINED, STARTER, ModelFiles, read_folder
from summarizer.models.pretrained import pretrained_files
from summarizer.text.language import Language


def find_model(name: str, language: Language) -> ModelFiles:
    """Return the files of `starter`, a folder or `hf:NAME`. A folder has its own language."""
    kind, _, rest = name.partition(":")
    if kind == PRETRAINED and not Path(name).is_dir():
        return pretrained_files(rest, language)
    return read_folder(STARTER if name == "starter" and not Path(name).is_dir() else Path(name))
