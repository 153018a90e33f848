"""`manage.py run` as a real process, with its own data folder."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import closing

from tests.files import ROOT


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


class Installation:
    def __init__(self, folder):
        self.home, self.log = folder / "home", folder / "run.log"
        self.env = os.environ | {
            "TANZAKU_HOME": str(self.home),
            "DJANGO_SETTINGS_MODULE": "editorapp.settings",
        }
        self.process = None

    def manage(self, *arguments):
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=90)

    def start(self, *arguments):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, ROOT / "manage.py", "run", "--port", "0", *map(str, arguments)],
                env=self.env,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: "Ctrl-C" in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        self.url = re.search(r"http://127\.0\.0\.1:\d+", self.output)[0]
        wait_for(self.is_healthy)

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(30)

    @property
    def output(self):
        return self.log.read_text()

    @property
    def password(self):
        return re.search(r"Password: (\S+)", self.output)[1]

    def is_healthy(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(f"{self.url}/healthz", timeout=30) as response:
                return response.status == 200
        except urllib.error.HTTPError:
            return False

    def column(self, query):
        with closing(sqlite3.connect(self.home / "tanzaku.sqlite3", timeout=30)) as database:
            return [row[0] for row in database.execute(query)]

    def worker_pid(self, queue="draft"):
        query = f"select name from drafting_worker where queues = '{queue}' order by id desc"
        name = wait_for(lambda: self.column(query))[0]
        return int(name.split("-")[-2])
