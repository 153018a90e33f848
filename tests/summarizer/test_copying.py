from statistics import fmean

import pytest
import torch

from summarizer.__main__ import main
from summarizer.backends.pointer.passage import read_passage
from summarizer.backends.pointer.search.copying import CopyControl
from summarizer.backends.pointer.source import make_source, stack
from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.evaluation.overlap import overlaps
from summarizer.text.form import Form, fault
from summarizer.text.language import Language
from tests.files import SAMPLES, parse_lines, write_lines

ARTICLES = [Article(row["title"], row["body"]) for row in SAMPLES[:8]]


def test_the_penalty_is_equation_1():
    # At step 4, eta is 4 * 0.5. The mean coefficients are 0.1, 0.4 and 0.75.
    penalty = CopyControl(0.4).penalty(torch.tensor([0.4, 1.6, 3.0]), 4)
    assert penalty.tolist() == pytest.approx([2 * 0.3, 0, 0], abs=1e-6)


def test_spelling_out_the_article_does_not_count_as_generating(starter):
    passage = read_passage(Article("", "雨が降り、川の水が増えて橋を閉じた。"), 150)
    source = make_source(passage, starter.network.vocabulary)
    token_ids = source.token_ids(passage.words)
    control = CopyControl(0.4, stack([source], starter.network.device))

    def added(words, token_id):
        written = torch.tensor([[token_ids[:words]]])
        return control.generation(torch.tensor([[0.9]]), written)[0, 0, token_id].item()

    assert added(1, token_ids[1]) == 0
    assert added(1, token_ids[3]) == pytest.approx(0.9)
    assert added(8, token_ids[8]) == pytest.approx(-0.6)


def test_a_target_changes_the_wording_and_keeps_the_limit(starter):
    def drafts(target):
        return [d.text for d in Drafter(starter).draft(ARTICLES, 54, copy_target=target)]

    def overlap(texts):
        pairs = zip(texts, ARTICLES, strict=True)
        return fmean(overlaps(text, a.text, Language.JAPANESE)[10] for text, a in pairs)

    usual, freer = drafts(0), drafts(0.4)
    assert overlap(freer) < overlap(usual)
    assert all(len(text) <= 54 and not fault(text, Form.SENTENCES) for text in freer)


def test_the_page_shades_each_word_and_shows_markup_as_text(tmp_path, capsys):
    rows = [SAMPLES[0] | {"id": "<b>1"}, {"id": 2, "body": "<script>alert(1)</script>"}]
    articles, page = write_lines(tmp_path / "a.jsonl", rows), tmp_path / "view.html"
    assert main(["draft", "--limit=54", f"--html={page}", str(articles)]) == 1
    drafted, failed = parse_lines(capsys.readouterr().out)
    html = page.read_text(encoding="utf-8")
    assert 0 < drafted["mixture"] < 1
    assert failed["error"] in html
    assert "&lt;b&gt;1" in html
    assert "<script>" not in html
    assert html.count("<span") > 10


def test_the_page_never_overwrites_a_story(tmp_path, capsys):
    (story := tmp_path / "a.story").write_text("It rained.")
    assert main(["draft", "--limit=54", f"--html={story}", str(tmp_path)]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert story.read_text() == "It rained."


@pytest.mark.parametrize("target", ["-0.1", "1.5", "nan", "much"])
def test_a_target_outside_0_to_1_is_refused(tmp_path, capsys, target):
    with pytest.raises(SystemExit):
        main(["draft", "--limit=54", f"--copy-target={target}", str(tmp_path / "a.jsonl")])
    assert "--copy-target" in capsys.readouterr().err
