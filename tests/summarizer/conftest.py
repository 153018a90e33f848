import pytest
import torch

from summarizer.models.folder import STARTER, read_folder
from summarizer.models.storage import from_files


@pytest.fixture(scope="session")
def starter():
    return from_files(read_folder(STARTER), torch.device("cpu"))
