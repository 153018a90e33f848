"""Redis sends a message again when its job outlasts the visibility timeout, which is an hour."""

from datetime import timedelta

from django.utils import timezone

from editorapp.drafting.models import ModelVersion
from editorapp.jobs.models import Worker
from editorapp.jobs.recovery import recover_jobs
from editorapp.learning.models import Run
from editorapp.workers import tasks
from tests.learning.test_runs import JUDGED, carried_out, run  # noqa: F401


def test_training_that_outlasts_the_visibility_timeout_runs_once(run):  # noqa: F811
    Run.objects.update(created_at=timezone.now() - timedelta(hours=2))
    holders = []

    def another_worker_gets_the_message():
        Worker.objects.update_or_create(
            name=run.worker, defaults={"seen_at": timezone.now() + timedelta(hours=1)}
        )
        recover_jobs()
        assert Run.objects.claim() == []
        holders.append(Run.objects.get().worker)
        return False

    carried_out(run, is_stopping=another_worker_gets_the_message)
    tasks.train()
    ended = Run.objects.get()
    assert set(holders) == {run.worker}
    assert (ended.state in JUDGED, ended.attempts) == (True, 1)
    assert ModelVersion.objects.filter(is_starter=False).count() == 1
