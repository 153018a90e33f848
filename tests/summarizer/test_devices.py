"""Mixed precision and running out of memory, on the CPU. tests/gpu has the rest."""

from copy import deepcopy
from types import SimpleNamespace

import pytest
import torch

from benchmarks.launches import cpu_as_gpu
from summarizer.backends.pointer.networks.copy_state import CopyState
from summarizer.backends.pointer.vocabulary import END
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.device import batch_size
from summarizer.errors import InputError
from summarizer.training import stepping
from summarizer.training.objectives import likelihood_loss
from summarizer.training.run import train
from tests.files import SAMPLES
from tests.summarizer.toy import toy_examples, toy_settings

ARTICLES = [Article(row["title"], row["body"]) for row in SAMPLES[:3]]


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


def test_every_objective_runs_in_bfloat16(tmp_path, monkeypatch):
    monkeypatch.setattr(stepping, "is_bfloat16_gpu", lambda device: True)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # Its LSTM needs the instructions.
    assert learns(tmp_path)


@pytest.mark.parametrize(("words", "steps"), [(1, 1), (3, 9), (12, 5), (40, 24)])
def test_copy_states_of_a_whole_summary_equal_those_made_step_by_step(words, steps):
    torch.manual_seed(0)
    token_ids = torch.randint(1, 6, (8, words))
    token_ids[0, words // 2 + 1 :] = END
    source = SimpleNamespace(
        token_ids=token_ids, mask=token_ids != END, grammar=torch.rand(8, 7) < 0.5
    )
    written, lengths = torch.randint(0, 7, (2, 8, 3, steps))
    written[:, 0, :words] = token_ids[:, :steps]  # One long run.
    states = [CopyState.start(source, budgets := torch.randint(5, 50, (8, 3)))]
    for step in range(steps - 1):
        states.append(states[-1].update_state(source, written[..., step], lengths[..., step]))
    expected = CopyState(*(torch.stack(part, 2) for part in zip(*states, strict=True)))
    torch.testing.assert_close(CopyState.along(source, budgets, written, lengths), expected)


@pytest.mark.parametrize(("mebibytes", "articles"), [(10, 1), (1600, 50), (80_000, 256)])
def test_a_batch_takes_half_of_a_gpus_free_memory(mebibytes, articles):
    assert batch_size(torch.device("cpu")) == 32
    with cpu_as_gpu(mebibytes * 2**20):
        assert batch_size(torch.device("cpu")) == articles
