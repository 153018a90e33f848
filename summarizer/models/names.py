"""From what a user calls a model to its files."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from summarizer.errors import InputError
from summarizer.models.folder import PRETRAINED, SERVED, STARTER, ModelFiles, read_folder
from summarizer.models.pretrained import pretrained_files
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language


def kind_named(name: str) -> str | None:
    """Return `PRETRAINED` or `SERVED` if the name says so, and `None` if it means a folder."""
    kind, colon, _ = name.partition(":")
    return kind if colon and kind in (PRETRAINED, SERVED) and not Path(name).is_dir() else None


def find_model(
    name: str, language: Language, base_url: str | None = None, **server_settings: Any
) -> ModelFiles:
    """Return the files of `starter`, a folder, `hf:NAME` or `openai:MODEL`.

    A folder has its own language. `server_settings` are other fields of `ServerSettings`.
    """
    kind, rest = kind_named(name), name.partition(":")[2]
    base_url = base_url or os.environ.get("OPENAI_BASE_URL", "")
    if kind == PRETRAINED:
        return pretrained_files(rest, language)
    if kind == SERVED:
        if not base_url:
            raise InputError(f"{name}: give its server's address in --base-url or OPENAI_BASE_URL.")
        return ServerSettings(rest, base_url, language, **server_settings).to_files()
    files = read_folder(STARTER if name == "starter" and not Path(name).is_dir() else Path(name))
    if files.kind != SERVED:
        return files
    # Or a folder from someone else would decide where the key and the articles go.
    settings = ServerSettings.of(files)
    if settings.base_url.rstrip("/") != base_url.rstrip("/"):
        raise InputError(f"{name}: this model is on a server. Add --base-url {settings.base_url}")
    return replace(settings, **server_settings).to_files()
