"""The network of each kind."""

from summarizer.backends.pointer.networks.architecture import Architecture, Kind
from summarizer.backends.pointer.networks.convolutional import Convolutional
from summarizer.backends.pointer.networks.network import Network
from summarizer.backends.pointer.networks.plain import PlainPointerGenerator
from summarizer.backends.pointer.networks.pointer_generator import PointerGenerator
from summarizer.backends.pointer.vocabulary import Vocabulary


def build(architecture: Architecture, vocabulary: Vocabulary) -> Network:
    if architecture.kind == Kind.TANZAKU:
        return PointerGenerator(architecture, vocabulary)
    if architecture.kind == Kind.LC:
        return Convolutional(architecture, vocabulary)
    return PlainPointerGenerator(architecture, vocabulary)
