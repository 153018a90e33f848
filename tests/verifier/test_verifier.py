"""The real network and its files, on a tiny base."""

import json
import shutil
from pathlib import Path

import huggingface_hub
import pytest

from summarizer import Article, InputError, Verifier
from summarizer.verifier.adapter import SHIPPED, read_adapter
from summarizer.verifier.base import XLM_R, base_folder
from tests.files import SAMPLES

ARTICLE = Article(SAMPLES[1]["title"], SAMPLES[1]["body"])
TEXTS = ["北瀬市に新工場", "青葉野電機は新工場を建設すると発表した。", "雇用"]


def test_the_shipped_adapter_is_small_and_pins_its_base():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 12_000_000
    assert read_adapter().manifest.base == XLM_R


def test_texts_assessed_together_do_not_see_each_other(verifier):
    for text, together in zip(TEXTS, verifier.assess(ARTICLE, TEXTS), strict=True):
        [alone] = verifier.assess(ARTICLE, [text])
        assert together[:4] == pytest.approx(alone[:4], abs=1e-6)
        assert sum(together[:4]) == pytest.approx(1)


def test_a_text_sees_its_article(verifier):
    other = Article(SAMPLES[2]["title"], SAMPLES[2]["body"])
    first, second = (verifier.assess(article, TEXTS[:1])[0] for article in (ARTICLE, other))
    assert first.good != second.good


@pytest.mark.parametrize(
    "article",
    [ARTICLE, Article("", ""), Article("</s>\0", "😀<p>"), Article("題" * 999, "あ。" * 500_000)],
    ids=["usual", "empty", "odd", "huge"],
)
def test_any_text_gets_an_assessment_whose_warning_lies_within_it(verifier, article):
    texts = ["𠮷", "a\0b\n c", "</s><s>", "工場" * 5000, "\u3099", *TEXTS * 8]
    for text, assessment in zip(texts, verifier.assess(article, texts), strict=True):
        [(kind, (start, end), passage)] = assessment.findings
        assert kind in ("meaning", "grammar")
        assert 0 <= start < end <= len(text)
        assert passage in article.text


def test_a_blank_text_gets_no_warning(verifier):
    assert [found.findings for found in verifier.assess(ARTICLE, ["", " \u3000"])] == [(), ()]


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"format": 2}, "Upgrade Tanzaku"),
        ({"weights_sha256": "0"}, "adapter.safetensors: damaged"),
        ({"warn_above": "high"}, "not a verifier's manifest"),
        ({"base": None}, "not a verifier's manifest"),
        ({"rank": 3}, "does not fit"),
    ],
)
def test_a_damaged_adapter_is_named(tiny_verifier, tmp_path, change, error):
    manifest = shutil.copytree(tiny_verifier.adapter, tmp_path / "own") / "verifier.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=error):
        Verifier.load(manifest.parent, tiny_verifier.base_folder)


def test_a_local_base_must_be_whole(tiny_verifier, tmp_path):
    folder = shutil.copytree(tiny_verifier.base_folder, tmp_path / "base")
    (folder / "model.safetensors").write_bytes(b"half")
    with pytest.raises(InputError, match=r"model\.safetensors: damaged"):
        base_folder(tiny_verifier.base, folder)
    (folder / "config.json").unlink()
    with pytest.raises(InputError, match=r"has no config\.json"):
        base_folder(tiny_verifier.base, folder)


@pytest.fixture
def hub(tiny_verifier, tmp_path, monkeypatch):
    """Stands in for the hub. So many downloads of the weights come damaged, and then whole."""

    def serve(damaged):
        def download(name, file, *, revision, force_download, tqdm_class):
            nonlocal damaged
            assert (name, revision) == tiny_verifier.base[:2]
            path = Path(shutil.copy(tiny_verifier.base_folder / file, tmp_path))
            if file == "model.safetensors" and (damaged := damaged - 1) >= 0:
                path.write_bytes(b"half")
            if tqdm_class:
                with tqdm_class(total=10, mininterval=0) as bar:
                    bar.update(4)
            return str(path)

        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)

    return serve


def test_a_damaged_download_is_fetched_once_more(tiny_verifier, tmp_path, hub):
    hub(damaged=1)
    reports = []
    assert base_folder(tiny_verifier.base, None, lambda *told: reports.append(told)) == tmp_path
    assert (4, 10) in reports
    hub(damaged=2)
    with pytest.raises(InputError, match="the download is damaged"):
        base_folder(tiny_verifier.base)


def test_without_a_network_the_error_says_so(tiny_verifier, monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError("no route to host\nand a long trace")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(InputError, match=r"could not be downloaded \(no route to host\)"):
        base_folder(tiny_verifier.base)
