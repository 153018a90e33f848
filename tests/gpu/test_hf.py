"""A Hugging Face model trains and drafts on a GPU."""

from dataclasses import replace

import pytest
import torch

from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.models.pretrained import pretrained_files
from summarizer.text.form import Form
from summarizer.text.language import Language
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from tests.summarizer import tiny_hf
from tests.summarizer.toy import WORDS, toy_examples


@pytest.mark.parametrize("kind", [tiny_hf.encoder_decoder, tiny_hf.decoder_only])
def test_an_adapter_is_trained_with_golc_and_keeps_to_the_limit(cuda, kind, tmp_path):
    base = pretrained_files(str(kind(tmp_path / "base", WORDS, merges=60)), Language.JAPANESE)
    examples = toy_examples(8)
    torch.cuda.reset_peak_memory_stats()
    settings = replace(PRESETS["lora"], epochs=1)
    drafter = Drafter.load(train(examples, examples[:2], tmp_path / "out", settings, parent=base))
    constraints = DraftConstraints(8, Form.HEADLINE)
    [found] = drafter.backend.generate([examples[0].article], [constraints], 5)
    assert found
    assert all(constraints.fits(candidate.text) for candidate in found)
    assert torch.cuda.max_memory_allocated() > 0
