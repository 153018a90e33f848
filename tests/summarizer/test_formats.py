"""Folders that a release wrote. Never regenerate them: users have folders like these."""

import shutil
from pathlib import Path

import pytest
import torch

from summarizer.__main__ import main
from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.backends.pointer.storage import from_files, to_files
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.models.folder import ModelFiles, read_folder
from summarizer.models.served import ServerSettings
from summarizer.training import presets
from summarizer.training.run import train
from tests.files import write_lines
from tests.summarizer.toy import toy_examples, toy_settings

HERE = Path(__file__).parent
ARTICLE = Article("天気", "台風とバスと雨とニュースと山。")
MINIMAL_SETTINGS = toy_settings(architecture=Architecture(embedding=2, hidden=4))


@pytest.mark.parametrize(
    ("folder", "text"),
    [
        ("format-1", "雨とニュースと山"),
        ("format-2", "雪とニュースと山"),
        ("format-3/starter", "雨とニュースと山"),
        ("format-3/pg-coverage", "台風とバスとバス"),
        ("format-3/pg-lenemb", "台風とニュースと"),
        ("format-3/lc", "テレビと山とホテル"),
    ],
)
def test_a_stored_model_still_writes_what_it_did(folder, text):
    [draft] = Drafter.load(read_folder(HERE / folder)).draft([ARTICLE], 8, free=True)
    assert draft.text == text


def test_a_stored_adapter_still_writes_what_it_did():
    files = read_folder(HERE / "format-4/adapter")
    base = files.description["base"] | {"name": str(HERE / "format-4/base")}  # It is absolute.
    moved = ModelFiles.describing(files.weights, files.description | {"base": base})
    [draft] = Drafter.load(moved).draft([ARTICLE], 8)
    assert draft.text == "台風と雨と山"


def test_a_stored_server_keeps_its_settings():
    settings = ServerSettings.of(read_folder(HERE / "format-4/server"))
    assert (settings.model, settings.base_url) == ("qwen", "http://localhost:11434/v1")
    assert (settings.candidates, settings.timeout) == (2, 10)


def test_a_model_that_knows_only_exact_lengths_still_drafts_within_a_limit():
    [draft] = Drafter.load(read_folder(HERE / "format-1")).draft([ARTICLE], 8)
    assert 4 < len(draft.text) <= 8
    assert not draft.candidate.budget.is_limit


def test_an_unfinished_run_goes_on_where_it_stopped(tmp_path):
    out, reports = shutil.copytree(HERE / "checkpoint-1", tmp_path / "out"), []
    train(toy_examples(32), toy_examples(4, seed=1), out, MINIMAL_SETTINGS, reports.append)
    assert reports[0].done == 3


def test_the_command_finishes_a_run_as_its_preset_was_when_it_began(tmp_path, monkeypatch):
    monkeypatch.setitem(presets.LEGACY_PRESETS, "starter", MINIMAL_SETTINGS)
    out = shutil.copytree(HERE / "checkpoint-1", tmp_path / "out")
    options = [f"--out={out}"]
    for name, examples in (("train", toy_examples(32)), ("valid", toy_examples(4, seed=1))):
        rows = [{"body": e.article.body, "summary": e.references[0].text} for e in examples]
        options.append(f"--{name}={write_lines(tmp_path / f'{name}.jsonl', rows)}")
    assert main(["train", *options]) == 0
    assert read_folder(out).description["architecture"]["hidden"] == 4


def test_the_earlier_starter_preset_is_what_its_folders_record():
    assert presets.LEGACY_PRESETS["starter"].recorded() == {
        **{"objective": "golc", "seed": 0, "least_seen": 4, "most_generated": 200},
        **{"body_only": 0.2, "clip": 2, "exercise_epochs": 3, "epochs": 8, "batch": 16},
        **{"learning_rate": 2e-3, "weight_decay": 0.05, "risk_steps": 200, "risk_batch": 8},
        **{"risk_learning_rate": 3e-5, "samples": 10, "sharpness": 5e-3},
        "architecture": {
            **{"source_words": 150, "embedding": 128, "hidden": 256, "longest": 54},
            **{"dropout": 0.3, "word_dropout": 0.2},
        },
    }


@pytest.mark.parametrize("number", [1, 2])
def test_a_model_is_written_in_the_oldest_format_that_holds_it(number):
    model = from_files(read_folder(HERE / f"format-{number}"), torch.device("cpu"))
    assert to_files(model, {}).description["format"] == number
