"""The real settings, but a worker dies on any headline for an article with 毒."""

import os
import signal

from celery import signals

from editorapp.settings import *  # noqa: F403


@signals.celeryd_init.connect
def poison(**_):
    from summarizer.decoding.drafter import Drafter

    real = Drafter.draft_each

    def draft_each(self, articles, briefs, **options):
        is_headline = any(brief.limit == 17 for brief in briefs)
        if is_headline and any("毒" in article.body for article in articles):
            os.kill(os.getpid(), signal.SIGKILL)
        return real(self, articles, briefs, **options)

    Drafter.draft_each = draft_each
