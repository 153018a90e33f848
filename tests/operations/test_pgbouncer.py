"""A newsroom behind PgBouncer, with more server threads than the pool has connections."""

import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.files import SAMPLES, write_lines
from tests.servers import POSTGRES, PgBouncer, wait_for

SIGN_IN = """
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.get())
print(client.cookies["sessionid"].value)
"""


@pytest.fixture(params=["transaction", "session"])
def pooled(request, newsroom):
    pooler = PgBouncer(request.param)
    pooler.start()
    newsroom.env["DATABASE_URL"] = newsroom.env["DATABASE_URL"].replace(
        f":{POSTGRES.port}/", f":{pooler.port}/"
    )
    if request.param == "session":
        newsroom.env["TANZAKU_CONNECTION_SECONDS"] = "0"
    yield newsroom
    newsroom.stop()
    pooler.remove()


@pytest.mark.slow
def test_three_servers_a_worker_and_a_backup_share_the_default_pool(pooled, tmp_path):
    for _ in range(3):
        pooled.spawn("serve", "--port", 0)
    wait_for(lambda: pooled.output.count("Ctrl-C") == 3 or "Error" in pooled.output)
    assert (pooled.output.count("Ctrl-C"), pooled.output.count("Password:")) == (3, 1)
    pooled.start_worker("draft")
    pooled.manage("import_articles", write_lines(tmp_path / "a.jsonl", SAMPLES)).check_returncode()
    headers = {"Cookie": f"sessionid={pooled.shell(SIGN_IN)}"}
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(url):
        with opener.open(urllib.request.Request(url, headers=headers), timeout=60) as response:
            response.read()
            return response.url

    servers = re.findall(r"http://127\.0\.0\.1:\d+", pooled.output)
    urls = [server + path for server in servers for path in ("/", "/timings/edits.csv")] * 12
    with ThreadPoolExecutor(36) as pool:
        assert list(pool.map(get, urls)) == urls
    wait_for(lambda: pooled.column("select count(*) from drafting_draft") == [2 * len(SAMPLES)])
    assert pooled.manage("backup", tmp_path / "backup.zip").returncode == 0
    assert "Traceback" not in pooled.output
