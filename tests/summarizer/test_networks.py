"""What holds for every kind of network."""

from dataclasses import replace

import pytest
import torch

from summarizer.corpus import Article
from summarizer.decoding.brief import Brief
from summarizer.decoding.budgets import Budget
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.search import Search, as_told
from summarizer.errors import InputError
from summarizer.models.architecture import Kind
from summarizer.models.kinds import build
from summarizer.models.passage import read_passage
from summarizer.models.source import make_source, stack
from summarizer.models.vocabulary import whole_vocabulary
from summarizer.text.form import Form
from summarizer.text.language import Language
from summarizer.training.batches import pad_summaries, pairs_in, tokenise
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
    pairs = pairs_in([tokenise(example, 150) for example in toy_examples(20)])
    vocabulary = whole_vocabulary(
        pairs, least_seen=1, most_generated=100, language=Language.JAPANESE
    )
    torch.manual_seed(0)
    model = build(small(preset).architecture, vocabulary)
    if model.architecture.coverage:
        torch.nn.init.normal_(model.covered)
    return model.eval()


@pytest.mark.parametrize("is_limit", [False, True])
@pytest.mark.parametrize("preset", ["starter", *PAPERS])
@torch.inference_mode()
def test_step_by_step_in_a_batch_equals_teacher_forcing_alone(preset, is_limit):
    model, passages = untrained(preset), [read_passage(a, 150) for a in (SHORT, LONG)]
    budgets = [[Budget(8, is_limit and model.architecture.knows_limits)]]
    beam, _ = Search(model, passages).candidates(budgets * 2, Brief(8, Form.HEADLINE), width=5)
    found = max(beam, key=lambda candidate: len(candidate.words))
    source = make_source(passages[0], model.vocabulary)
    summaries = pad_summaries(model, [source], [[found.words]])
    memory = model.encode(stack([source], model.device))
    reading = model.read(memory, Form.HEADLINE, summaries, as_told(model, budgets))
    assert len(found.words) > 1
    assert reading.log_probs.sum().item() == pytest.approx(found.score, abs=1e-3)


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
    assert model.lengths(tokenise(toy_examples(1)[0], 150).passage.body[:3]) == [1, 1, 1]
    search = Search(model, [read_passage(SHORT, 150)])
    [beam] = search.candidates([[Budget(8)]], Brief(8, Form.HEADLINE), width=50)
    assert beam
    assert not any("大雪" in candidate.text for candidate in beam)
