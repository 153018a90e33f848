"""Mixed precision and running out of memory. The CPU stands in, but for the last two tests."""

from copy import deepcopy

import pytest
import torch

from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.device import best_device, device_name
from summarizer.errors import InputError
from summarizer.models.folder import STARTER, read_folder
from summarizer.training import stepping
from summarizer.training.objectives import likelihood_loss
from summarizer.training.run import train
from tests.files import SAMPLES
from tests.summarizer.toy import toy_examples, toy_settings

ARTICLES = [Article(row["title"], row["body"]) for row in SAMPLES[:3]]
on_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")


def texts(drafter):
    return [outcome.text for outcome in drafter.draft(ARTICLES, 17)]


def stepped(starter, room):
    """The model after two steps on a device that holds so many articles, and the sizes tried."""
    backend, items, sizes = deepcopy(starter), toy_examples(1) * 6, []
    model = backend.module

    def loss(piece):
        sizes.append(len(piece))
        if len(piece) > room:
            raise torch.OutOfMemoryError
        return likelihood_loss(backend, piece)

    stepper, optimizer = stepping.Stepper(model, 100), torch.optim.SGD(model.parameters(), 0.01)
    for _ in range(2):
        stepper.step(optimizer, loss, items)
    return model, sizes


def test_a_batch_that_does_not_fit_is_split_and_takes_the_same_step(starter):
    (whole, _), (split, sizes) = stepped(starter, 6), stepped(starter, 4)
    assert sizes == [6, 3, 3, 3, 3]
    assert not torch.equal(whole.mixture.weight, starter.network.mixture.weight)
    torch.testing.assert_close(split.state_dict(), whole.state_dict())
    with pytest.raises(InputError, match="too little free memory"):
        stepped(starter, 0)


def test_drafting_goes_on_in_smaller_batches(starter, monkeypatch):
    expected, real = texts(Drafter(starter)), starter.network.encode

    def encode(source):
        if len(source.token_ids) > 1:
            raise torch.OutOfMemoryError
        return real(source)

    monkeypatch.setattr(starter.network, "encode", encode)
    assert texts(Drafter(starter)) == expected


def learns(folder):
    files = train(toy_examples(48), toy_examples(8, seed=1), folder, toy_settings())
    first, last = files.description["scores"]["valid_loss"]
    return last < first


def test_every_objective_runs_in_half_precision(tmp_path, monkeypatch):
    monkeypatch.setattr(stepping, "uses_half_precision", lambda device: True)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # It has no float16 LSTM.
    assert learns(tmp_path)


@on_cuda
def test_training_on_cuda_learns(tmp_path):
    assert device_name(best_device()).startswith("cuda (")
    assert learns(tmp_path)


@on_cuda
def test_cuda_drafts_what_the_cpu_drafts(starter):
    assert texts(Drafter.load(read_folder(STARTER))) == texts(Drafter(starter))
