"""Tests of the GPU's code paths. They import nothing of the web application."""

import pytest
import torch

from benchmarks.launches import cpu_as_gpu
from summarizer.device import best_device


@pytest.fixture
def cuda():
    if best_device().type != "cuda":
        pytest.skip("no CUDA device")
    return best_device()


@pytest.fixture(params=["cuda", "cpu as gpu"])
def gpu(request, monkeypatch):
    """Runs a test on CUDA if there is one, and on the CPU with a GPU's code paths."""
    if request.param == "cuda":
        yield request.getfixturevalue("cuda")
        return
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with cpu_as_gpu():
        yield best_device()
