"""The network of each kind."""

from summarizer.models.architecture import Architecture, Kind
from summarizer.models.convolutional import Convolutional
from summarizer.models.network import Network
from summarizer.models.plain import PlainPointerGenerator
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.vocabulary import Vocabulary


def build(architecture: Architecture, vocabulary: Vocabulary) -> Network:
    if architecture.kind == Kind.TRAIL:
        return PointerGenerator(architecture, vocabulary)
    if architecture.kind == Kind.LC:
        return Convolutional(architecture, vocabulary)
    return PlainPointerGenerator(architecture, vocabulary)
