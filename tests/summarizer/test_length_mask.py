"""What the mask lets through, with tokenizers that lose characters. No network is run."""

import string
from collections import defaultdict
from types import SimpleNamespace

import pytest

from summarizer.decoding.constraints import DraftConstraints
from summarizer.models.prompts import INSTRUCTIONS
from summarizer.text.form import Form
from summarizer.text.language import Language
from tests.summarizer import tiny_hf

EN, JA = Language.ENGLISH, Language.JAPANESE


def texts(language, limit, wish="", *, byte_fallback=False, end=0, **details):
    """Return every text that can be finished, for a model that would like to write `wish`."""
    from transformers import GenerationConfig, T5Config

    from summarizer.backends.hf.hypotheses import Hypothesis, NextTokens
    from summarizer.backends.hf.length_mask import LengthMask
    from summarizer.backends.hf.tokenization import Tokenizer

    characters = string.ascii_letters + " .12人駅の、"
    pieces = tiny_hf.sentencepiece_tokenizer(characters, byte_fallback=byte_fallback)
    network = SimpleNamespace(config=T5Config(), generation_config=GenerationConfig())
    tokenizer = Tokenizer(pieces, network, INSTRUCTIONS[language], language)
    mask = LengthMask(tokenizer, DraftConstraints(limit, Form.HEADLINE, **details))
    wished, found, hypotheses = tokenizer.encode(wish), set(), [Hypothesis()]
    while hypotheses:
        hypothesis = hypotheses.pop()
        [first, *_] = wished[len(hypothesis.token_ids) :] or tokenizer.end_ids
        tokens = NextTokens({first: 0}, end, defaultdict(float))
        if ending := mask.ending(hypothesis, tokens):
            found.add(ending[0])
        hypotheses += mask.extensions(hypothesis, tokens, 1)
    return found


@pytest.mark.parametrize(
    ("language", "text", "shorter"),
    [(EN, "Shinzō Abe wins", "Shinzō wins"), (JA, "ＪＲ\u3000１２人の駅", "ＪＲ\u3000１２人")],
)
def test_shortening_keeps_the_editors_spelling(language, text, shorter):
    assert shorter in texts(language, len(shorter), shorten=text)


@pytest.mark.parametrize(("language", "word"), [(EN, "Kyōto"), (EN, "Łódź"), (JA, "ＪＲ")])
def test_a_word_to_keep_has_the_editors_spelling(language, word):
    assert texts(language, len(word), keep=[word]) == {word}


def test_shortening_leaves_no_preposition_without_its_object():
    assert texts(EN, 6, shorten="Abe in Rome") == {"Abe", "Rome"}


def test_a_prefix_goes_on_in_a_character_that_falls_back_to_bytes():
    assert "汐見市" in texts(JA, 3, "汐見市", prefix="汐見", byte_fallback=True)


def test_a_model_that_is_unsure_of_the_end_stops_at_no_part_of_a_word_or_lone_letter():
    assert texts(EN, 14, "Abe wins a seat", end=-2) == {"Abe wins"}
    assert texts(EN, 14, "Abe tells s", end=-2) == {"Abe tells"}
    assert texts(EN, 14, "Abe sues v. Rome", end=-2) == {"Abe sues"}
    assert "Abe has Plan B" in texts(EN, 14, "Abe has Plan B")


def test_the_placeholder_for_an_unknown_word_is_not_written():
    assert "Abe meets EU" in texts(EN, 13, "Abe meets EU")
    assert "Abe meets UNK" not in texts(EN, 13, "Abe meets UNK")
