"""Running claimed jobs, and deciding what becomes of them when that goes wrong."""

import logging
from collections.abc import Callable, Sequence

from celery.worker import state as celery_state

from editorapp.core.database import is_transient
from editorapp.jobs.models import AnyJob, Job, JobQuerySet, LeaseLostError

active_jobs: list[Job] = []
"""The jobs that this process is running now."""

logger = logging.getLogger(__name__)


class WorkerStoppingError(Exception):
    """Raised inside a long job, so that another worker can go on with it."""


def is_stopping() -> bool:
    return celery_state.should_stop is not None


def stop_if_asked() -> None:
    if is_stopping():
        raise WorkerStoppingError


def run_all(jobs: JobQuerySet[AnyJob], handle: Callable[[AnyJob], None]) -> None:
    """Claim and run the waiting jobs one by one, until none is left or the worker must stop."""
    while not is_stopping() and run_next(jobs, handle):
        pass


def run_next(jobs: JobQuerySet[AnyJob], handle: Callable[[AnyJob], None]) -> bool:
    """Claim and run the first waiting job, and tell whether there was one."""
    return run_batch(jobs.claim(), lambda claimed: handle(claimed[0]))


def run_batch(claimed: Sequence[AnyJob], handle: Callable[[Sequence[AnyJob]], None]) -> bool:
    """Have `handle` finish or fail the claimed jobs, and tell whether there were any."""
    if not claimed:
        return False
    active_jobs.extend(claimed)
    try:
        handle(claimed)
    except LeaseLostError:
        pass
    except WorkerStoppingError:
        for job in claimed:
            job.requeue()
    except Exception as error:
        if is_transient(error):  # The heartbeat requeues the jobs once the database answers.
            logger.warning("A job lost the database: %s", str(error).partition("\n")[0])
            return False
        logger.exception("The job %r failed", claimed[0])
        for job in claimed:
            end_attempt = job.fail_attempt if job.retries_errors else job.fail
            end_attempt(job.describe_error(error))
    finally:
        for job in claimed:
            active_jobs.remove(job)
    return True
