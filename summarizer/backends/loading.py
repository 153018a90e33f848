"""From a model's files to its backend."""

from summarizer.backends.base import Trainable
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.models.folder import ModelFiles


def load_backend(files: ModelFiles) -> Trainable:
    return PointerBackend.load(files)
