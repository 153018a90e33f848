"""A Hugging Face model as a model folder, which names its base and may hold an adapter. No torch.

The base's own files stay in the hub's cache, or in the folder that the user chose.
"""

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from summarizer.errors import InputError
from summarizer.messages import Message, gettext_noop
from summarizer.models.folder import LATEST_FORMAT, MANIFEST, PRETRAINED, ModelFiles
from summarizer.models.prompts import Prompt
from summarizer.text.language import Language

_FILE_PATTERNS = ("*.json", "*.safetensors", "*.txt", "*.model", "*.spm", "*.jinja")
"""Settings, weights and the tokenizer. Code and pickles are never fetched."""
_DECODING = {"beam_size": 5, "word_agreement": 10, "edit_agreement": 0}
_PER_CHARACTER = {Language.JAPANESE: 0.3, Language.ENGLISH: 0.1}


class BaseUnavailableError(InputError):
    """This machine cannot get or run a model's base. The model's own files are sound."""


class PretrainedBase(NamedTuple):
    name: str
    """A name on the hub, or the absolute path of a folder."""
    revision: str
    """The hub's commit, or a hash of the folder's files."""

    @classmethod
    def of(cls, files: ModelFiles) -> "PretrainedBase":
        match files.description.get("base"):
            case {"name": str(name), "revision": str(revision)}:
                return cls(name, revision)
        raise files.error(MANIFEST, '"base" is missing or damaged. Copy the folder again.')

    def folder(self) -> Path:
        """Return the folder with the base's files, after downloading them if need be."""
        if not Path(self.name).is_absolute():
            return _download(self.name, self.revision)
        if _folder_revision(Path(self.name)) != self.revision:
            template = gettext_noop("{name}: its files have changed since the model was added.")
            raise BaseUnavailableError(Message(template, name=self.name))
        return Path(self.name)


def pretrained_files(name: str, language: Language) -> ModelFiles:
    """Describe a model on the hub or in a folder, as it is now. It is downloaded if need be."""
    folder = Path(name).expanduser()
    if name and (folder.is_dir() or folder.is_absolute() or name.startswith(".")):
        base = PretrainedBase(str(folder.resolve()), _folder_revision(folder))
    else:
        folder = _download(name, None)
        base = PretrainedBase(name, folder.name)
    description = {
        "format": LATEST_FORMAT,
        "kind": PRETRAINED,
        "language": language,
        "base": base._asdict(),
        "prompt": Prompt.default(language, _read_config(folder, name))._asdict(),
        "decoding": _DECODING | {"per_character": _PER_CHARACTER[language]},
        "fingerprints": [],
    }
    return ModelFiles(ModelFiles.describing(b"", description).manifest, b"", f"hf:{name}")


def _read_config(folder: Path, name: str) -> dict[str, Any]:
    if not any(folder.glob("*.safetensors")):
        template = gettext_noop(
            "{name}: has no .safetensors weights. Other formats can run code, so they are not read."
        )
        raise InputError(Message(template, name=name))
    try:
        return dict(json.loads((folder / "config.json").read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        template = gettext_noop("{name}: config.json is missing or damaged.")
        raise InputError(Message(template, name=name)) from error


def _folder_revision(folder: Path) -> str:
    if not folder.is_dir():
        template = gettext_noop("{name}: there is no such folder on this machine.")
        raise BaseUnavailableError(Message(template, name=folder))
    total = hashlib.sha256()
    for path in sorted(path for pattern in _FILE_PATTERNS for path in folder.glob(pattern)):
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:40]


def _download(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(
                name, revision=revision, allow_patterns=list(_FILE_PATTERNS), ignore_patterns="*/*"
            )
        )
    except Exception as error:  # The client's errors have no common base but this.
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        template = gettext_noop("{name} could not be downloaded ({cause}).")
        raise BaseUnavailableError(Message(template, name=name, cause=cause)) from error
