"""Folders that a release wrote. Never regenerate them: users have folders like these."""

from pathlib import Path

from summarizer.corpus import Article
from summarizer.decoding.drafter import Drafter
from summarizer.models.folder import read_folder


def test_a_format_1_model_still_writes_what_it_did():
    drafter = Drafter.load(read_folder(Path(__file__).with_name("format-1")))
    [draft] = drafter.draft([Article("天気", "台風とバスと雨とニュースと山。")], 8, free=True)
    assert draft.text == "雨とニュースと山"
