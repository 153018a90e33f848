"""From a model's files to its backend."""

from summarizer.backends.base import Backend, Trainable
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.errors import InputError
from summarizer.models.folder import PRETRAINED, SERVED, STARTER, ModelFiles, read_folder


def load_backend(files: ModelFiles) -> Backend:
    """Load any model. A server falls back on the starter, if that has its language."""
    if files.kind == SERVED:
        from summarizer.backends.server.backend import ServerBackend  # openai loads slowly.

        starter = read_folder(STARTER)
        local = load_trainable(starter) if starter.language == files.language else None
        return ServerBackend.load(files, local=local)
    return load_trainable(files)


def load_trainable(files: ModelFiles) -> Trainable:
    if files.kind == SERVED:
        raise InputError(f"{files.origin}: a model on a server cannot be trained.")
    if files.kind == PRETRAINED:
        from summarizer.backends.hf.backend import HuggingFaceBackend  # So does transformers.

        return HuggingFaceBackend.load(files)
    return PointerBackend.load(files)
