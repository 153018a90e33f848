"""From a model's files to its backend."""

from summarizer.backends.base import Trainable
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.models.folder import PRETRAINED, ModelFiles


def load_backend(files: ModelFiles) -> Trainable:
    if files.kind == PRETRAINED:
        from summarizer.backends.hf.backend import HuggingFaceBackend  # It takes seconds.

        return HuggingFaceBackend.load(files)
    return PointerBackend.load(files)
