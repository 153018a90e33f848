"""What differs between training one of our networks, and an adapter for a pretrained one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from summarizer.backends.base import Trainable
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.building import (
    continue_backend,
    new_backend,
    parent_with_house_words,
)
from summarizer.backends.pointer.networks.architecture import Kind
from summarizer.corpus import Example
from summarizer.errors import InputError
from summarizer.models.folder import PRETRAINED, SERVED, ModelFiles
from summarizer.training.denoising import DenoisingTasks
from summarizer.training.settings import Objective, Settings


def trainee_for(
    parent: ModelFiles | None, settings: Settings, examples: Sequence[Example]
) -> "OwnNetwork | LoraAdapter":
    if parent and parent.kind == SERVED:
        raise InputError(f"{parent.origin}: a model on a server cannot be trained.")
    if parent and parent.kind == PRETRAINED:
        return LoraAdapter(parent, settings)
    return OwnNetwork(parent, settings, examples)


class OwnNetwork:
    _backend: PointerBackend

    def __init__(
        self, parent: ModelFiles | None, settings: Settings, examples: Sequence[Example]
    ) -> None:
        self._examples = examples
        self._parent = PointerBackend.load(parent) if parent else None
        if self._parent:
            architecture = self._parent.network.architecture
            settings = replace(settings, architecture=architecture, language=self._parent.language)
        self.settings = settings
        if settings.architecture.kind != Kind.PG:
            return
        if settings.objective == Objective.GOLC:
            raise InputError(
                "GOLC needs a network that is told a length. Use the preset pg-lenemb."
            )
        if any(len(example.references) > 1 for example in examples):
            raise InputError("This network cannot be told a length. Choose one with --limit.")

    def recorded(self) -> dict[str, Any]:
        return self.settings.recorded()

    def start(self, after: ModelFiles | None) -> Trainable:
        """Return the backend to train: with the weights of `after`, if that is given."""
        if self._parent:
            self._backend = continue_backend(self._parent, self._examples, self.settings)
        else:
            self._backend = new_backend(self._examples, self.settings)
        if after:
            self._backend.network.load_state_dict(PointerBackend.load(after).network.state_dict())
        return self._backend

    def denoising(self) -> DenoisingTasks | None:
        if not self.settings.exercise_epochs:
            return None
        network, articles = self._backend.network, [example.article for example in self._examples]
        return DenoisingTasks(articles, network.architecture, network.vocabulary)

    def simpler_model(self, held_out: Sequence[Example]) -> Trainable | None:
        """Return the parent with the new house words, if training gained nothing else."""
        return self._parent and parent_with_house_words(self._parent, self._backend, held_out)


class LoraAdapter:
    def __init__(self, parent: ModelFiles, settings: Settings) -> None:
        self._parent = parent
        self.settings = replace(settings, language=parent.language)

    def recorded(self) -> dict[str, Any]:
        unused = ("architecture", "least_seen", "most_generated", "exercise_epochs")
        return {
            name: value for name, value in self.settings.recorded().items() if name not in unused
        }

    def start(self, after: ModelFiles | None) -> Trainable:
        from summarizer.backends.hf.backend import HuggingFaceBackend  # It takes seconds.

        return HuggingFaceBackend.for_training(after or self._parent, self.settings.seed)

    def denoising(self) -> None:
        return None

    def simpler_model(self, held_out: Sequence[Example]) -> None:
        return None
