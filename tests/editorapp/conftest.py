"""Fixtures for the tests that visit every route."""

import pytest
from django.db import transaction

from editorapp.api import tokens as api_tokens
from editorapp.api.models import ApiToken
from editorapp.articles.models import Revision, StatusWord
from editorapp.delivery.webhooks.models import Webhook
from editorapp.desk import claims, review
from editorapp.desk import tokens as feed_tokens
from editorapp.desk.models import FeedToken, HelpUse, Summary
from editorapp.drafting import servers
from editorapp.drafting.models import DraftJob, HelpRequest, ModelVersion
from editorapp.learning.models import Archive, ModelDownload, ModelTrial, Run
from editorapp.sources.models import Source, Upload
from editorapp.studies.models import Study
from editorapp.studies.planning import changes
from editorapp.studies.running import lifecycle, participation
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language
from tests.editorapp.routes import MARKUP
from tests.editorapp.work import finish
from tests.studies import steps

BODY = '{"reason": "None."}'  # Enough for the one call that reads its body before its id.


@pytest.fixture
def ids(add_article, editor, colleague, review_is_on):
    """One of everything. `editor` holds the claim, takes part in one study and rates another."""
    closed = steps.plan(articles=2)
    steps.edit_all(steps.start(closed), text=MARKUP)
    lifecycle.close(closed)
    closed.raters.add(editor)
    running = steps.plan(articles=0)
    running.editors.set([editor])
    changes.add_articles(running, [r.pk for r in steps.add_articles(2, "running")])
    trial = participation.open_next(*steps.start(running))

    def claim(key, user):
        revision = add_article(key, f"地震{MARKUP}{key}", {17: MARKUP, 54: f"{MARKUP}。"})
        return claims.switch_to(user, revision.article)

    webhook = Webhook.objects.create(name=MARKUP, url="http://127.0.0.1/", is_paused=True)
    published = finish(claim(MARKUP, colleague))
    review.approve(published, colleague)
    submission, own = finish(claim("submitted", colleague)), claim("open", editor)
    edit = own.edits.first()
    asked = HelpRequest.objects.create(revision=own.revision, slot=edit.slot, state="done")
    HelpUse.objects.create(edit=edit, request=asked)
    plan = Study.objects.create()
    Revision.objects.update(title=MARKUP)
    Study.objects.update(name=MARKUP)
    feed_tokens.issue(MARKUP)
    api_tokens.issue(MARKUP, colleague)
    served = ServerSettings(MARKUP, "http://127.0.0.1/v1", Language.JAPANESE)
    things = {
        "claim": own,
        "help": asked,
        "article": published.article,
        "slot": edit.slot,
        "summary": Summary.objects.first(),
        "submission": submission,
        "upload": Upload.objects.create(names=[MARKUP]),
        "source": Source.objects.create(name=MARKUP, url="http://127.0.0.1/", is_paused=True),
        "webhook": webhook,
        "plan": plan,
        "running": running,
        "closed": closed,
        "job": DraftJob.objects.first(),
        "model": ModelVersion.objects.first(),
        "served": servers.add(MARKUP, served, servers.Access()),
        "download": ModelDownload.objects.create(name=MARKUP, state="failed", fault=MARKUP),
        "model_trial": ModelTrial.objects.create(
            slot=edit.slot, candidate=ModelVersion.objects.first(), requested_by=colleague
        ),
        "run": Run.objects.create(),
        "archive": Archive.objects.create(name=MARKUP, articles=0, summaries=0),
        "feed_token": FeedToken.objects.get(),
        "api_token": ApiToken.objects.get(),
        "status_word": StatusWord.objects.create(word=MARKUP, status="usable"),
        "person": colleague,
    }
    return {name: thing.pk for name, thing in things.items()} | {
        "item": trial.position,
        "key": "open",
    }


@pytest.fixture
def feed(client, db):
    token = feed_tokens.issue("sign")

    def read():
        found = client.get("/feeds/17.json", {"token": token}).json()
        return [
            [row["id"] for row in rows] for rows in (found["items"], found["_tanzaku"]["removed"])
        ]

    return read


@pytest.fixture
def send(client):
    def one_request(method, address, headers):
        """Send a request, and roll back what it changed."""
        with transaction.atomic():
            client.cookies.clear()
            response = client.generic(method, address, BODY, "application/json", headers=headers)
            transaction.set_rollback(True)
        return response

    return one_request
