"""A task small enough to learn in seconds: copy a few words of a list, in order."""

import random
from dataclasses import replace

from summarizer.backends.pointer.networks.architecture import Architecture
from summarizer.corpus import Article, Example, Reference
from summarizer.text.form import Form
from summarizer.training.settings import Settings

WORDS = [
    "雨",
    "風",
    "山",
    "地震",
    "台風",
    "選挙",
    "バス",
    "ホテル",
    "テレビ",
    "ニュース",
    "スポーツ",
]
SETTINGS = Settings(
    architecture=Architecture(embedding=16, hidden=32, dropout=0.1, word_dropout=0),
    exercise_epochs=0,
    epochs=2,
    learning_rate=5e-3,
    risk_steps=3,
    samples=4,
)


def toy_settings(**changes):
    return replace(SETTINGS, **changes)


def toy_examples(number, seed=0):
    rng = random.Random(seed)
    examples = []
    for _ in range(number):
        words = rng.sample(WORDS, 7)
        kept = sorted(rng.sample(words, rng.randint(2, 5)), key=words.index)
        summary = Reference("と".join(kept), Form.HEADLINE)
        examples.append(Example(Article("", "と".join(words) + "。"), (summary,)))
    return examples
