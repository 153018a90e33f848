import random

import pytest
import torch

from summarizer.backends.pointer.passage import read_passage
from summarizer.backends.pointer.vocabulary import Vocabulary, build_vocabulary
from summarizer.corpus import Article, Example, Reference
from summarizer.errors import InputError
from summarizer.models.fingerprints import fingerprint, learnt_by
from summarizer.models.folder import read_folder
from summarizer.text.form import Form
from summarizer.text.words import split
from summarizer.training import loop
from summarizer.training.denoising import garble, sentences_of
from summarizer.training.run import train
from tests.files import SAMPLES
from tests.summarizer.toy import toy_examples, toy_settings

NEWS = [
    Example(
        Article(row["title"], row["body"]),
        (Reference(row["body"].strip().split("。")[0] + "。", Form.SENTENCES),),
    )
    for row in SAMPLES[:4]
]
EXAMPLES = NEWS + toy_examples(28)
SETTINGS = toy_settings(exercise_epochs=1)
on_cpu = pytest.mark.skipif(torch.cuda.is_available(), reason="CUDA sums in no fixed order")


def run(folder, settings=SETTINGS, examples=EXAMPLES, stop_when=lambda report: False):
    reports = []

    def report(found):
        reports.append(found)
        if stop_when(found):
            raise KeyboardInterrupt

    train(examples, examples[:4], folder, settings, report)
    return reports


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    run(folder)
    return read_folder(folder)


def test_a_model_knows_its_articles_however_they_are_spaced(unbroken):
    learnt = learnt_by(unbroken.description)
    assert fingerprint("\u3000" + SAMPLES[0]["body"].replace("。", "。\n\n")) in learnt
    assert fingerprint(SAMPLES[4]["body"]) not in learnt


@on_cpu
def test_the_seed_decides_the_model(tmp_path, unbroken):
    run(tmp_path / "same")
    run(tmp_path / "other", toy_settings(exercise_epochs=1, seed=1))
    assert read_folder(tmp_path / "same").checksum == unbroken.checksum
    assert read_folder(tmp_path / "other").weights != unbroken.weights


@on_cpu
@pytest.mark.parametrize("stage", ["exercises", "mle", "golc"])
def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, unbroken, monkeypatch, stage):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, stop_when=lambda report: report.stage == stage)
    with pytest.raises(InputError, match="A finished model has"):
        read_folder(tmp_path)
    assert run(tmp_path)[0].done > 1
    assert read_folder(tmp_path).checksum == unbroken.checksum
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]


def test_another_runs_folder_is_left_alone(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, stop_when=lambda report: report.stage == "golc")
    with pytest.raises(InputError, match="other data or settings"):
        run(tmp_path, examples=EXAMPLES[1:])
    run(tmp_path)
    before = read_folder(tmp_path)
    with pytest.raises(InputError, match="already holds another model"):
        run(tmp_path, toy_settings(seed=1))
    assert run(tmp_path) == []
    assert read_folder(tmp_path) == before


def test_a_damaged_checkpoint_is_named(tmp_path):
    (tmp_path / "checkpoint.safetensors").write_bytes(b"rubbish")
    with pytest.raises(InputError, match=r"checkpoint\.safetensors: damaged"):
        run(tmp_path)


def test_training_lowers_the_validation_loss(unbroken):
    first, last = unbroken.description["scores"]["valid_loss"]
    assert last < first


def test_numbers_are_never_in_the_generators_vocabulary():
    pair = read_passage(Article("", "地震"), 10), [split("3人と三人が死亡")]
    vocabulary = build_vocabulary([pair] * 3, min_count=1, max_generated=50)
    keys = {word.key for word in vocabulary.generated}
    assert {"が", "死亡"} <= keys
    assert not keys & {"3人", "3", "三", "三人"}


def test_an_exercise_is_a_clean_ending_of_a_sentence_and_a_garbled_source():
    body = "市の消防本部(本町)によると、倉庫から火が出て作業員の男性が軽いけがをした。以上。"
    [(sentence, words)] = sentences_of([Article("", body)], longest=30)
    assert (
        "".join(word.text for word in sentence) == "倉庫から火が出て作業員の男性が軽いけがをした。"
    )
    vocabulary = Vocabulary([], [], split("火が、水を。"))
    sources = [garble(sentence, words, vocabulary, random.Random(seed)) for seed in range(20)]
    lost = {word.key for source in sources for word in sentence if word not in source}
    assert set() < lost <= {"が", "を", "。"}  # Only what can be generated is ever lost.
    assert any(len(source) > len(sentence) for source in sources)
