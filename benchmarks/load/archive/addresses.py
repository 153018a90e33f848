"""What to ask for: each address that takes a GET, and the lists with each of their filters."""

from datetime import timedelta
from string import Formatter

from django.contrib.auth.models import User
from django.utils import timezone

from editorapp.api.models import ApiToken
from editorapp.api.serializers import ARTICLE_STATES
from editorapp.articles.models import Status, StatusWord
from editorapp.delivery.webhooks.models import Webhook
from editorapp.desk import claims
from editorapp.desk.listing import ListFilter
from editorapp.desk.models import Edit, FeedToken, Preferences, QueueEntry, Summary
from editorapp.drafting import servers
from editorapp.drafting.models import DraftJob, ModelVersion
from editorapp.jobs.models import JobState
from editorapp.learning.models import Archive, ModelDownload, ModelTrial, Run
from editorapp.sources.models import Source, Upload
from editorapp.studies.models import Study
from editorapp.studies.planning import changes
from editorapp.studies.running import lifecycle, participation
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language
from tests.editorapp import work
from tests.editorapp.routes import ALLOWED
from tests.studies import steps

_FILTERED = """
/?day={day}
/?show=all&page=2000
/?q=日本
/?q=存在しない語
/?q=日本&show=waiting
/?q=日本&day={day}
/feeds/17.json?page=100
/timings/?first={day}&last={day}
/timings/edits.csv?first={day}&last={day}
/api/v1/articles/?q=日本
/api/v1/articles/?q=存在しない語
/api/v1/articles/?urgent=true
/api/v1/articles/?language=en
/api/v1/articles/?since={now}
/api/v1/summaries/?since={now}
/api/v1/summaries/?slot=17
/api/v1/summaries/?article={key}
/api/v1/drafts/?slot=17
/api/v1/drafts/?article={key}
/api/v1/edits/?slot=17
/api/v1/edits/?article={key}
/api/v1/edits/?since={now}
/api/v1/jobs/?slot=17
/api/v1/jobs/?article={key}
"""


def addresses(admin: User) -> list[str]:
    """Add one of everything that an address can name, and return the addresses."""
    patterns = [address for address, methods in ALLOWED.items() if methods.get("GET")]
    patterns += _FILTERED.split()
    patterns += [f"/?show={show}" for show in ListFilter.values]
    patterns += [f"/api/v1/articles/?state={state}" for state in ARTICLE_STATES]
    patterns += [f"/api/v1/edits/?state={state}" for state in Edit.State.values]
    patterns += [f"/api/v1/jobs/?state={state}" for state in JobState.values]
    values = _daily_ids(admin) | _study_ids(admin)
    values["day"] = timezone.localdate() - timedelta(days=1)
    values["now"] = f"{timezone.now():%Y-%m-%dT%H:%M:%SZ}"
    found = []
    for pattern in sorted(patterns):
        if unknown := {name for _, name, _, _ in Formatter().parse(pattern) if name} - set(values):
            print(f"Not timed, for want of {', '.join(unknown)}: {pattern}")
        else:
            found.append(pattern.format(**values))
    return found


def _daily_ids(admin: User) -> dict[str, object]:
    Preferences.objects.update_or_create(pk=1, defaults={"needs_review": True})
    first, second = (entry.article for entry in QueueEntry.objects.order_by("-pk")[:2])
    summary = Summary.objects.earliest("pk")
    model = ModelVersion.objects.latest("pk")
    server = ServerSettings("model", "http://127.0.0.1/v1", Language.JAPANESE)
    things = {
        "submission": work.finish(claims.switch_to(admin, first)),
        "claim": claims.switch_to(admin, second),
        "article": summary.article,
        "slot": summary.slot,
        "summary": summary,
        "upload": Upload.objects.create(names=["wire.csv"]),
        "source": Source.objects.create(name="wire", shown_url="http://127.0.0.1/", is_paused=True),
        "webhook": Webhook.objects.create(name="cms", is_paused=True),
        "job": DraftJob.objects.latest("pk"),
        "model": model,
        "model_trial": ModelTrial.objects.create(
            slot=summary.slot, candidate=model, requested_by=admin, state=JobState.FAILED
        ),
        "served": servers.add("server", server, servers.Access()),
        "download": ModelDownload.objects.create(name="model", state="failed"),
        "run": Run.objects.create(state=Run.State.CANCELLED),
        "archive": Archive.objects.create(name="old.jsonl", articles=0, summaries=0),
        "feed_token": FeedToken.objects.latest("pk"),
        "api_token": ApiToken.objects.latest("pk"),
        "status_word": StatusWord.objects.create(word="校正中", status=Status.WITHHELD),
        "person": admin,
    }
    return {name: thing.pk for name, thing in things.items()} | {"key": summary.article.key}


def _study_ids(admin: User) -> dict[str, object]:
    def planned(name: str, editor: User) -> Study:
        study = Study.objects.create(name=name, practice_items=0)
        study.editors.set([editor])
        study.slots.set([Summary.objects.earliest("pk").slot])
        for kind in ("overlength", "in-length"):
            changes.add_condition(study, kind, kind, steps.add_model())
        changes.add_articles(study, [revision.pk for revision in steps.add_articles(20, name)])
        return study

    closed = planned("closed", User.objects.get(username="editor0"))
    steps.edit_all(steps.start(closed))
    lifecycle.close(closed)
    closed.raters.add(admin)
    running = planned("running", admin)
    trial = participation.open_next(*steps.start(running))
    assert trial
    plan = planned("plan", User.objects.get(username="editor1"))
    return {"closed": closed.pk, "running": running.pk, "item": trial.position, "plan": plan.pk}
