"""The desk's work and a run's end, without a model."""

import json
from itertools import count, islice

from editorapp.articles.incoming import Incoming
from editorapp.articles.intake import receive
from editorapp.articles.models import Revision
from editorapp.desk import claims
from editorapp.drafting.models import Draft, ModelVersion, Slot
from editorapp.drafting.versions import install_starter
from editorapp.learning import promotion, runs
from editorapp.learning.archives import add_archive
from editorapp.learning.dataset import is_held_out
from editorapp.learning.models import Run
from summarizer.models.fingerprints import fingerprint
from summarizer.models.folder import ModelFiles
from tests.editorapp.work import finish
from tests.news import story

_DESCRIPTION = {"kind": "toy", "language": "ja", "architecture": {}, "vocabulary": {}}


def stories(number, *, held_out):
    found = (s for s in map(story, count()) if is_held_out(fingerprint(s["body"])) == held_out)
    return list(islice(found, number))


def arrive(row):
    """With its two summaries as the drafts."""
    receive([Incoming(row["title"], row["body"], row["id"])])
    revision = Revision.objects.get(article__key=row["id"], is_current=True)
    model = ModelVersion.objects.filter(is_current=True).first()
    for slot in Slot.objects.all():
        text = row["summaries"][slot.name]
        Draft.objects.create(revision=revision, slot=slot, text=text, model_version=model)
    return revision


def publish(editor, row, headline=None):
    return finish(claims.switch_to(editor, arrive(row).article), headline)


def archive(rows, name="archive.jsonl"):
    return add_archive("\n".join(map(json.dumps, rows)).encode(), name)


def model_files(weights):
    return ModelFiles.describing(str(weights).encode(), _DESCRIPTION)


def begin(parent=None):
    """A run that a worker has claimed."""
    Run.objects.create(parent=parent or default())
    [run] = Run.objects.claim()
    runs.begin(run)
    return run


def end(run, *objections, **options):
    missed = {"current": 30.0, "candidate": 20.0, "low": -12.0, "high": -8.0}
    sample = {
        "title": "<b>題",
        "opening": "本文",
        "text": "要約",
        "current": "前",
        "candidate": "後",
    }
    verdict = {
        "objections": list(objections),
        **{"cases": 40, "judged": 30, "allowance": 7.5, "differing": 1, "samples": [sample]},
        "scores": {"missed": missed, "rougeL_f": missed, "wrong": missed},
        "faults": {"BROKEN": [0, 1]},
        "house_words": [["headline", "死去", "逝去", "alone"]],
    }
    promotion.finish_run(run, model_files(run.pk), verdict, **options)
    run.refresh_from_db()
    return run


def default():
    """The Japanese default, which is installed if there is none."""
    if not ModelVersion.objects.filter(language="ja").exists():
        install_starter(model_files("starter"))
    return ModelVersion.objects.get(is_current=True, language="ja")


def current():
    return ModelVersion.objects.get(is_current=True)
