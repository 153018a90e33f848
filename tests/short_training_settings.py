"""The real settings, but a retraining takes only a few steps of GOLC."""

import sys
from dataclasses import replace

from celery import signals

from editorapp.settings import *  # noqa: F403


@signals.celeryd_init.connect
def shorten(**_):
    if "train" in sys.argv:
        from summarizer.training.presets import PRESETS

        PRESETS["retrain"] = replace(PRESETS["retrain"], risk_steps=3)
