"""Named settings."""

from dataclasses import replace

from summarizer.backends.pointer.networks.architecture import Architecture, Kind
from summarizer.models.folder import PRETRAINED, ModelFiles
from summarizer.text.language import Language
from summarizer.training.settings import Objective, Settings

FAITHFULNESS_WEIGHT = 0.5
"""The weight of a verifier's verdict in the cost, where one is given."""

_TINY = Settings(
    architecture=Architecture(source_words=60, embedding=16, hidden=32, dropout=0.1),
    exercise_epochs=0,
    epochs=4,
    learning_rate=1e-2,
    risk_steps=10,
    samples=4,
)

# Table 1 and section 7 of Makino et al., for Mainichi. They do not say how long they trained.
_PG = Architecture(source_words=200, dropout=0, word_dropout=0, kind=Kind.PG)
_PG_LENEMB = Settings(
    architecture=replace(_PG, kind=Kind.PG_LENEMB),
    least_seen=3,
    most_generated=500_000,
    body_only=0,
    exercise_epochs=0,
    epochs=20,
    batch=30,
    learning_rate=1e-4,
    constant_rate=True,
    weight_decay=0,
    risk_steps=10_000,
    risk_batch=5,
    risk_learning_rate=1e-4,
    bfloat16=True,
)

PRESETS = {
    "starter": Settings(
        architecture=Architecture(knows_limits=True), bfloat16=True, rewards_f=True
    ),
    # For continuing from a trained model, whose architecture is kept.
    "retrain": Settings(
        most_generated=50,
        exercise_epochs=0,
        epochs=6,
        most_steps=1000,
        learning_rate=1e-4,
        word_boost=30,
        weight_decay=0,
        risk_steps=100,
        risk_learning_rate=1e-5,
        rewards_f=True,
    ),
    # For an adapter on a Hugging Face model.
    "lora": Settings(
        exercise_epochs=0,
        epochs=3,
        most_steps=500,
        batch=4,
        learning_rate=1e-3,
        weight_decay=0,
        clip=1,
        risk_steps=100,
        risk_batch=4,
        risk_micro_batch=1,
        risk_learning_rate=1e-4,
        rewards_f=True,
    ),
    # For trying the pipeline in seconds. Its drafts are poor.
    "tiny": _TINY,
    "pg": replace(_PG_LENEMB, architecture=_PG, objective=Objective.MLE),
    "pg-coverage": replace(
        _PG_LENEMB, architecture=replace(_PG, coverage=True), objective=Objective.MLE
    ),
    "pg-lenemb": _PG_LENEMB,
    # The paper names the optimiser, but not its rate or momentum. These are Gehring et al.'s.
    "lc": replace(
        _PG_LENEMB,
        architecture=replace(_PG, kind=Kind.LC, layers=4, dropout=0.2),
        batch=8,
        clip=0.1,
        momentum=0.99,
        learning_rate=0.25,
        risk_learning_rate=0.0025,
    ),
}
LEGACY_PRESETS = {"starter": Settings(), "retrain": replace(PRESETS["retrain"], rewards_f=False)}
"""The presets of an earlier release, so that a run begun then can be resumed."""


def retraining_preset(parent: ModelFiles) -> Settings:
    return PRESETS[retraining_preset_name(parent)]


def retraining_preset_name(parent: ModelFiles) -> str:
    return "lora" if parent.kind == PRETRAINED else "retrain"


def for_language(settings: Settings, language: Language) -> Settings:
    """Adapt a preset to a language.

    For CNN/Daily Mail, Makino et al. have smaller batches, and See et al. read 400 words.
    """
    if language == Language.ENGLISH and settings.architecture.kind != Kind.TANZAKU:
        architecture = replace(settings.architecture, source_words=400)
        settings = replace(settings, architecture=architecture, batch=min(settings.batch, 16))
    return replace(settings, language=language)
