"""What every job does, shown with the jobs that order drafts."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.utils import timezone

from editorapp.celery import app
from editorapp.drafting.models import DraftJob
from editorapp.jobs import running
from editorapp.jobs.heartbeat import Heartbeat
from editorapp.jobs.models import LeaseLostError, Worker
from editorapp.jobs.queues import Queue, Task
from editorapp.jobs.recovery import WORKER_DIED, recover_jobs
from editorapp.learning.models import Run
from editorapp.workers import tasks
from editorapp.workers.supervisor import beat_children


@pytest.fixture
def job(add_article, settings):
    settings.TANZAKU_HEARTBEAT_SECONDS = 0
    add_article(drafts={})
    DraftJob.objects.filter(slot__limit=54).delete()
    return DraftJob.objects.get()


def stored(job):
    job.refresh_from_db()
    return job.state, job.attempts


def raising(error):
    def handle(job):
        raise error

    return handle


def test_a_lease_lasts_as_long_as_its_workers_heartbeat(job):
    def handle(claimed):
        Heartbeat([Queue.DRAFT]).beat()
        assert DraftJob.objects.claim() == []
        Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
        recover_jobs()
        [again] = DraftJob.objects.claim()
        with pytest.raises(LeaseLostError):
            claimed.save_progress()
        assert (claimed.finish(), again.finish()) == (False, True)

    running.run_next(DraftJob.objects.all(), handle)
    assert stored(job) == ("done", 2)


def test_a_job_that_kills_every_worker_fails_after_three_attempts(job):
    for _ in range(3):
        DraftJob.objects.claim()
        DraftJob.objects.update(worker="dead")
        recover_jobs()
    assert (stored(job), job.error) == (("failed", 3), WORKER_DIED)


def test_an_error_is_retried_only_where_the_job_says_so(job):
    run = Run.objects.create()
    for model in (DraftJob, Run):
        running.run_all(model.objects.all(), raising(KeyError("x")))
    assert (stored(job), stored(run), run.error) == (("failed", 3), ("failed", 1), "KeyError: 'x'")


def test_an_outage_or_a_stop_costs_no_attempt(job):
    running.run_next(DraftJob.objects.all(), raising(running.WorkerStoppingError))
    assert stored(job) == ("waiting", 0)
    running.run_all(DraftJob.objects.all(), raising(OperationalError("gone")))
    assert stored(job) == ("running", 1)
    Heartbeat([Queue.DRAFT]).beat()
    assert stored(job) == ("waiting", 0)


def test_only_an_idle_worker_sends_its_tasks_again(job, monkeypatch):
    sent = []
    monkeypatch.setattr(Task, "send", lambda task: sent.append(task.name))
    heartbeat = Heartbeat([Queue.DRAFT], tasks=[Task("again", Queue.DRAFT)])
    running.run_next(DraftJob.objects.all(), lambda _: heartbeat.beat())
    assert sent == []
    heartbeat.beat()
    assert sent == ["again"]


def test_the_clean_up_deletes_old_done_jobs_and_expired_sessions_alone(add_article):
    now = timezone.now()
    for key, state, days in (("old", "done", 31), ("new", "done", 29), ("bad", "failed", 31)):
        add_article(key).jobs.update(state=state, finished_at=now - timedelta(days=days))
    for key, days in (("expired", -1), ("live", 1)):
        Session.objects.create(session_key=key, expire_date=now + timedelta(days=days))
    tasks.clean_up()
    assert set(DraftJob.objects.values_list("revision__article__key", flat=True)) == {"new", "bad"}
    assert Session.objects.get().session_key == "live"


def test_the_beats_messages_expire_and_go_to_the_worker_that_starts_with_it():
    served = {word for child in beat_children() for word in child.command}
    for entry in app.conf.beat_schedule.values():
        assert entry["task"] in app.tasks
        assert entry["options"]["queue"] in served
        assert entry["options"]["expires"] <= entry["schedule"]
