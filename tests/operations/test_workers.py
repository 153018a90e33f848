"""A worker's start."""

import pytest


@pytest.mark.slow
def test_a_worker_that_can_never_connect_says_so_and_ends(newsroom):
    newsroom.env["DATABASE_URL"] += "?sslmod=require"
    del newsroom.env["REDIS_URL"]
    result = newsroom.manage("work", "help")
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "warning: REDIS_URL is not set" in result.stderr
    assert 'DATABASE_URL: invalid connection option "sslmod"' in result.stderr
