import pytest
import torch

from benchmarks.starter import readings
from benchmarks.starter.__main__ import make
from benchmarks.starter.teacher import Library
from summarizer.corpus import Article, Example
from summarizer.training.batches import Dataset, tokenise
from tests.files import write_lines
from tests.summarizer.toy import toy_examples, toy_settings


def test_each_word_gets_its_own_reading_with_or_without_the_headline(starter):
    articles = [Article("雨", "風と山。"), Article("台風とバス", "雨。")]
    dataset = Dataset([tokenise(Example(a, ()), 150) for a in articles], starter.vocabulary)
    library = Library(torch.zeros(10, 4), [dataset])

    def rows(items):
        return [item.source.word_table[:, -1].tolist() for item in library.numbered(items)]

    assert rows(dataset.items) == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    assert rows(dataset.without_headlines) == [[1, 2, 3, 4], [8, 9]]


@pytest.mark.slow
def test_the_recipe_makes_a_golc_model_and_a_second_run_finds_it(tmp_path, monkeypatch):
    monkeypatch.setattr(
        readings, "_read", lambda passages: torch.randn(sum(len(p.words) for p in passages), 8)
    )
    for name, examples in (("train", toy_examples(16)), ("valid", toy_examples(4, seed=1))):
        rows = [{"body": e.article.body, "summary": e.references[0].text} for e in examples]
        write_lines(tmp_path / f"{name}.jsonl", rows)
    files = make(tmp_path, tmp_path / "out", toy_settings())
    assert files.description["training"]["settings"]["objective"] == "golc"
    assert files.weights != (tmp_path / "out/exercises/weights.safetensors").read_bytes()
    assert make(tmp_path, tmp_path / "out", toy_settings()).checksum == files.checksum
