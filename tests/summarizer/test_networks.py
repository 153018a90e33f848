"""What holds for every kind of network."""

from dataclasses import replace

import pytest
import torch

from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.networks.architecture import Kind
from summarizer.backends.pointer.networks.kinds import build
from summarizer.backends.pointer.passage import read_passage
from summarizer.backends.pointer.vocabulary import whole_vocabulary
from summarizer.corpus import Article, Example, Reference
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.errors import InputError
from summarizer.evaluation.cases import Case
from summarizer.text.form import Form
from summarizer.text.language import Language
from summarizer.text.words import split
from summarizer.training.attempts import evaluate
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from summarizer.training.settings import Objective
from tests.summarizer.toy import toy_examples

PAPERS = ("pg", "pg-coverage", "pg-lenemb", "lc")
SHORT, LONG = Article("", "雨と風と大雪。"), Article("選挙", "台風とバスと雨とニュースと山と風。")


def small(preset, **changes):
    sizes = replace(PRESETS[preset].architecture, embedding=16, hidden=16)
    quick = {"epochs": 2, "exercise_epochs": 0, "risk_steps": 2, "samples": 3, "bfloat16": False}
    return replace(PRESETS[preset], architecture=sizes, **quick | changes)


def untrained(preset):
    pairs = [
        (read_passage(e.article, 150), [split(e.references[0].text)]) for e in toy_examples(20)
    ]
    vocabulary = whole_vocabulary(pairs, min_count=1, max_generated=100, language=Language.JAPANESE)
    torch.manual_seed(0)
    model = build(small(preset).architecture, vocabulary)
    if model.architecture.coverage:
        torch.nn.init.normal_(model.covered)
    return model.eval()


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("preset", ["starter", *PAPERS])
@torch.inference_mode()
def test_the_beam_in_a_batch_and_scoring_alone_agree(preset, free, monkeypatch):
    monkeypatch.setattr("summarizer.backends.pointer.search.beam._PRUNING_MARGIN", 1000)
    network = untrained(preset)
    backend = PointerBackend(network)
    slot = DraftConstraints(8, Form.HEADLINE, free=free)
    beam, _ = backend.generate([SHORT, LONG], [slot] * 2, 400)
    as_split = [c for c in beam if c.tokens == tuple(word.text for word in split(c.text))]
    found = max(as_split, key=lambda candidate: len(candidate.tokens))
    size, is_limit = found.budget
    told = replace(slot, limit=size, exact_length=None if is_limit else size)
    assert len(found.tokens) > 1 or preset == "lc"  # Untrained, it only runs nouns together.
    assert backend.score([SHORT], [told], [[found.text]]).item() == pytest.approx(
        found.log_prob, abs=1e-3
    )


@pytest.mark.parametrize(
    ("preset", "objective"),
    [
        ("pg", "mle"),
        ("pg-coverage", "mrt"),
        ("pg-lenemb", "mrt"),
        ("pg-lenemb", "golc"),
        ("lc", "mrt"),
        ("lc", "golc"),
    ],
)
def test_each_learns_and_drafts_from_its_stored_folder(tmp_path, preset, objective):
    settings = small(preset, objective=Objective(objective), batch=8)
    if preset != "lc":
        settings = replace(settings, learning_rate=1e-2)
    files = train(toy_examples(48), toy_examples(8, seed=1), tmp_path, settings)
    losses = files.description["scores"]["valid_loss"]
    assert losses[1] < losses[0]
    assert files.description["format"] == 3
    [draft] = Drafter.load(files).draft([LONG], 8, free=True)
    assert draft.text


@pytest.mark.parametrize("preset", ["pg-lenemb", "lc"])
def test_the_papers_networks_can_be_retrained_and_put_to_the_gate(tmp_path, preset):
    parent = train(toy_examples(16), toy_examples(4), tmp_path / "parent", small(preset))
    snow = [Example(SHORT, (Reference("雨と大雪", Form.HEADLINE),))] * 8
    settings = replace(
        PRESETS["retrain"], epochs=20, risk_steps=1, learning_rate=2e-2, word_boost=2
    )
    child = train(snow, snow[:2], tmp_path / "child", settings, parent=parent)
    cases = [Case(SHORT, DraftConstraints(8, Form.HEADLINE), "雨と大雪")]
    [before], [after] = evaluate([parent, child], cases)
    assert after.missed < before.missed


def test_objectives_that_share_a_stage_start_from_its_weights(tmp_path):
    data = toy_examples(16), toy_examples(4, seed=1)
    mle = train(*data, tmp_path / "mle", small("pg-lenemb", objective=Objective.MLE))
    still = small("pg-lenemb", risk_learning_rate=0, seed=5)
    assert train(*data, tmp_path / "golc", still, after=mle).weights == mle.weights


def test_golc_refuses_a_network_that_is_told_no_length(tmp_path):
    with pytest.raises(InputError, match="told a length"):
        train(toy_examples(4), toy_examples(2), tmp_path, small("pg", objective=Objective.GOLC))


def test_lenemb_has_the_papers_sizes():
    model = build(PRESETS["pg-lenemb"].architecture, untrained("pg").vocabulary)
    assert model.remaining.weight.shape == (401, 100)
    assert (model.words.embedding_dim, model.decoder.hidden_size) == (128, 256)


def test_lc_counts_words_and_cannot_copy():
    model = untrained("lc")
    assert model.architecture.kind == Kind.LC
    assert PointerBackend(model).length("台風とバス") == 3
    [beam] = PointerBackend(model).generate([SHORT], [DraftConstraints(8, Form.HEADLINE)], 50)
    assert beam
    assert not any("大雪" in candidate.text for candidate in beam)
