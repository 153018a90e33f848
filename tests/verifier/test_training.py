import random
import shutil

import pytest
import torch

from summarizer import Article, Verifier
from summarizer.__main__ import main
from summarizer.verifier import training
from summarizer.verifier.adapter import read_adapter
from summarizer.verifier.judged import JudgedText
from summarizer.verifier.losses import ranking_loss
from summarizer.verifier.validation import validation_scores
from summarizer.verifier.verdicts import Assessment, Verdict
from tests.files import write_lines

WORDS = ["工場", "電池", "道路", "雇用", "発表", "市長", "建設", "投資"]


@pytest.fixture
def command(tiny_verifier, tmp_path):
    """The task: a text is wrong where it has a word that its article lacks."""
    rng, articles, verdicts = random.Random(0), [], []
    for key in range(60):
        first, second, third, absent, *_ = rng.sample(WORDS, 4)
        articles.append({"id": key, "body": f"{first}と{second}と{third}の{key}。"})
        verdicts.append({"id": key, "text": f"{first}と{second}", "verdict": "good"})
        verdicts.append({"id": key, "text": f"{first}と{absent}", "verdict": "wrong", "at": absent})
    files = {"articles": articles, "train": verdicts[:100], "valid": verdicts[100:]}
    return [
        "train-verifier",
        *(f"--{name}={write_lines(tmp_path / name, rows)}" for name, rows in files.items()),
        f"--init={tiny_verifier.adapter}",
        f"--verifier-base={tiny_verifier.base_folder}",
        "--frozen-layers=1",
        f"--out={tmp_path / 'out'}",
    ]


def test_the_command_learns_to_find_and_mark_a_fault(command, tiny_verifier, tmp_path):
    assert main([*command, "--epochs=5"]) == 0
    assert read_adapter(tmp_path / "out").manifest.scores["auc_wrong"] == 1
    verifier = Verifier.load(tmp_path / "out", tiny_verifier.base_folder)
    right, wrong = verifier.assess(Article("", "道路と市長と工場。"), ["道路と市長", "道路と電池"])
    assert wrong.wrong > 0.5 > right.wrong
    assert wrong.findings[0][:2] == ("meaning", (3, 5))


def test_an_interrupted_run_resumes_and_another_runs_folder_is_left_alone(
    command, tmp_path, monkeypatch, capsys
):
    real, steps = training.adapter_weights, []

    def stop_at_the_end(network):
        steps.append(1)
        if len(steps) == 2:
            raise KeyboardInterrupt
        return real(network)

    assert main(command) == 0
    unbroken = read_adapter(tmp_path / "out").manifest.scores
    shutil.rmtree(tmp_path / "out")
    monkeypatch.setattr(training, "adapter_weights", stop_at_the_end)
    assert main(command) == 130
    assert main(command) == 0
    assert len(steps) == 3
    assert read_adapter(tmp_path / "out").manifest.scores == pytest.approx(unbroken, abs=0.02)
    assert main([*command, "--seed=1"]) == 1
    assert "already holds another verifier" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ({"id": 99}, 'line 1: no file of articles has the id "99"'),
        ({"verdict": "fine"}, "must be one of good, wrong, garbled, weak"),
        ({"at": "台風"}, '"at" must quote the text'),
        ({"text": " "}, '"text" is empty'),
        ({"id": 59}, "verdicts in both"),
    ],
)
def test_a_bad_verdict_is_named(command, tmp_path, capsys, row, error):
    write_lines(tmp_path / "train", [{"id": 0, "text": "工場", "verdict": "good"} | row])
    assert main(command) == 1
    assert error in capsys.readouterr().err


def test_the_ranking_loss_compares_only_texts_of_one_form():
    texts = [("雨", "good"), ("雪", "wrong"), ("雪だ。", "wrong")]
    judged = [JudgedText(text, Verdict(verdict)) for text, verdict in texts]
    logits = torch.tensor([[1.0, 0, 0, 0], [1.0, 0, 0, 0], [9.0, 0, 0, 0]])
    assert ranking_loss(logits, judged).item() == pytest.approx(0.693, abs=1e-3)  # log 2


def test_the_threshold_spares_all_but_the_most_doubtful_good_texts():
    doubts = [n / 200 for n in range(101)] + [0.3, 0.9]
    assessments = [Assessment(1 - doubt, doubt, 0, 0) for doubt in doubts]
    scores = validation_scores(assessments, [Verdict.GOOD] * 101 + [Verdict.WRONG] * 2)
    assert scores["warned_good"] == pytest.approx(0.07, abs=0.011)
    assert scores["warned_wrong"] == 0.5
