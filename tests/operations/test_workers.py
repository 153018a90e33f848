"""A worker's start and heartbeat."""

import signal

import psycopg
import pytest
from django.db import OperationalError, connection, connections, transaction

from editorapp.drafting import jobs
from editorapp.drafting.models import Job
from editorapp.workers.heartbeat import Heartbeat
from editorapp.workers.tasks import busy
from tests.servers import IS_STACK, POSTGRES, wait_for

HOLDS_THE_TURN = """
import time
from django.db import transaction
from editorapp.workers import process
process._limit_idling()
with transaction.atomic():
    print("holding", flush=True)
    time.sleep(600)
"""


def test_a_busy_worker_still_frees_a_dead_ones_jobs(add_article):
    jobs.request_drafts([add_article(drafts={})])
    jobs.claim_jobs("dead")
    with busy:
        Heartbeat(["draft"], "cpu")._recover(is_thorough=False)
    assert Job.objects.filter(state="waiting").count() == 2


@pytest.mark.slow
def test_a_worker_that_can_never_connect_says_so_and_ends(newsroom):
    newsroom.env["DATABASE_URL"] += "?sslmod=require"
    del newsroom.env["REDIS_URL"]
    result = newsroom.manage("work", "help")
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "warning: REDIS_URL is not set" in result.stderr
    assert 'DATABASE_URL: invalid connection option "sslmod"' in result.stderr


@pytest.mark.slow
def test_two_servers_can_start_at_once(newsroom):
    for _ in range(2):
        newsroom.spawn("serve", "--port", 0)
    wait_for(lambda: newsroom.output.count("Ctrl-C") == 2 or "Error" in newsroom.output)
    assert (newsroom.output.count("Ctrl-C"), newsroom.output.count("Password:")) == (2, 1)


@pytest.mark.slow
def test_a_frozen_worker_loses_its_turn_to_write(newsroom):
    frozen = newsroom.spawn("shell", "--verbosity", 0, "--command", HOLDS_THE_TURN)
    wait_for(lambda: "holding" in newsroom.output)
    frozen.send_signal(signal.SIGSTOP)
    try:
        assert newsroom.manage("migrate").returncode == 0
    finally:
        frozen.kill()


@pytest.mark.skipif(not IS_STACK, reason="only PostgreSQL drops a client")
@pytest.mark.parametrize("goes_on", [False, True])
@pytest.mark.django_db(transaction=True)
def test_being_dropped_for_stalling_counts_as_an_outage(monkeypatch, goes_on):
    monkeypatch.setattr(connections["default"], "most_idle_seconds", 0.2)

    @transaction.atomic
    def stall():
        with psycopg.connect(POSTGRES.url(), autocommit=True) as other:
            alive = (
                "select 1 from pg_stat_activity where pid = %s",
                [connection.connection.info.backend_pid],
            )
            wait_for(lambda: not other.execute(*alive).fetchone())
        return goes_on and Job.objects.count()

    with pytest.raises(OperationalError):
        stall()
    connection.close()
