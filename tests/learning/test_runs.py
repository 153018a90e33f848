"""A run's life, with real training on a toy model."""

from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.utils import timezone

from editorapp.core.refusal import RefusalError
from editorapp.drafting.models import ModelVersion
from editorapp.drafting.versions import files_of, install_starter
from editorapp.jobs import running
from editorapp.jobs.recovery import recover_jobs
from editorapp.learning import progress, promotion, runs, training
from editorapp.learning.models import Run
from editorapp.workers import tasks
from summarizer.models.folder import read_folder
from summarizer.training import loop
from summarizer.training.presets import PRESETS
from tests.files import ROOT
from tests.learning.steps import archive, begin, default, publish, stories
from tests.summarizer.toy import toy_settings

JUDGED = ("passed", "refused")
HEADLINES = [
    row | {"summaries": {"17": row["title"]}}
    for row in stories(20, held_out=False) + stories(10, held_out=True)
]


@pytest.fixture
def run(slots, monkeypatch, settings, tmp_path):
    settings.TANZAKU_HOME = tmp_path
    monkeypatch.setitem(PRESETS, "retrain", toy_settings(risk_steps=1))
    monkeypatch.setattr(progress, "_WRITE_SECONDS", 0)
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", -1)
    install_starter(read_folder(ROOT / "tests/summarizer/format-1"))
    archive(HEADLINES)
    return begin()


def carried_out(run=None, is_stopping=lambda: False):
    """The run that has been claimed, or else the one that waits."""
    with patch.object(running, "is_stopping", is_stopping):
        running.run_batch([run] if run else Run.objects.claim(), lambda r: training.retrain(*r))
    return Run.objects.get()


def reached(step):
    return Run.objects.get().done >= step


def steps_on_the_curve(run):
    return [step for step, _ in run.curves["mle"] + run.curves["golc"]]


def test_a_run_goes_through_mle_and_golc_to_a_verdict(run, tmp_path):
    ended = carried_out(run)
    assert (ended.state in JUDGED, ended.candidate.parent) == (True, run.parent)
    assert (ended.counts["trained"], ended.counts["held_out"], ended.verdict["judged"]) == (
        20,
        10,
        10,
    )
    assert (steps_on_the_curve(ended), len(ended.curves["valid"])) == ([1, 2, 3, 4, 5], 2)
    assert list((tmp_path / "training").iterdir()) == []
    assert Run.objects.claim() == []  # A message delivered again finds nothing.


def test_unchanged_drafts_have_no_say_in_which_weights_are_kept(run, editor):
    publish(editor, stories(11, held_out=True)[-1])
    Run.objects.update(created_at=timezone.now())
    ended = carried_out(Run.objects.get())
    record = files_of(ended.candidate_id).description["training"]
    assert (ended.counts["unchanged"], record["valid"]["articles"]) == (2, 10)


def test_a_stopped_worker_hands_the_run_back_and_it_resumes(run):
    stopped = carried_out(run, lambda: reached(2))
    assert (stopped.state, stopped.attempts, ModelVersion.objects.count()) == ("waiting", 0, 1)
    ended = carried_out()
    assert (ended.state in JUDGED, steps_on_the_curve(ended)) == (True, [1, 2, 4, 5])


def test_a_damaged_checkpoint_only_costs_time(run, tmp_path):
    carried_out(run, lambda: reached(2))
    next(tmp_path.glob("training/*/checkpoint*")).write_bytes(b"half")
    assert steps_on_the_curve(carried_out()) == [1, 2, 3, 4, 5]


def test_cancelling_stops_the_training(run, tmp_path):
    ended = carried_out(run, lambda: reached(2) and runs.cancel(run))
    assert (ended.state, ended.done, ended.candidate) == ("cancelled", 2, None)
    assert list((tmp_path / "training").iterdir()) == []


def test_losing_the_database_at_the_end_loses_no_training(run, monkeypatch):
    def lost(*_, **__):
        raise OperationalError

    with monkeypatch.context() as patched:
        patched.setattr(promotion, "finish_run", lost)
        assert carried_out(run).state == "running"
    recover_jobs()
    monkeypatch.setattr("summarizer.training.run.optimise", None)
    assert carried_out().state in JUDGED


def test_unchanged_drafts_alone_are_too_little_and_the_page_says_so(slots, editor, admin_client):
    for row in stories(1, held_out=False) + stories(10, held_out=True):
        publish(editor, row)
    assert carried_out(begin()).state == "failed"
    for address in ("/models/", "/status/"):
        assert "too little to check" in admin_client.get(address).text


def test_the_button_needs_data_and_starts_one_run(slots, admin_client, admin_user):
    default()
    assert "nothing to learn from" in admin_client.post("/models/", follow=True).text
    archive(HEADLINES)
    assert "tanzaku work train" in admin_client.post("/models/", follow=True).text
    with pytest.raises(RefusalError, match="already"):
        runs.request(admin_user)
    assert Run.objects.get().requested_by == admin_user


def test_a_run_that_crashed_for_good_leaves_no_checkpoint(run, tmp_path):
    folder = tmp_path / "training" / str(run.pk)
    folder.mkdir(parents=True)
    tasks.train()
    assert folder.exists()  # Another attempt could resume it.
    Run.objects.update(attempts=Run.max_attempts)
    recover_jobs()
    tasks.train()
    assert (Run.objects.get().state, folder.exists()) == ("failed", False)
