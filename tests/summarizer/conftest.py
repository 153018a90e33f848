import pytest
import torch

from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.storage import from_files
from summarizer.decoding.weights import DecodingWeights
from summarizer.models.folder import STARTER, read_folder


@pytest.fixture(scope="session")
def starter():
    files = read_folder(STARTER)
    network = from_files(files, torch.device("cpu"))
    return PointerBackend(network, DecodingWeights.of(files, knows_limits=True))
