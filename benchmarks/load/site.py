"""A real installation to measure, on either stack."""

import json
import os
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from benchmarks.load.editor import Editor
from tests.installation import Installation, Newsroom
from tests.servers import POSTGRES, REDIS, wait_for

_SIGNING_IN = """
from django.contrib.auth.models import User
from django.test import Client
for n in range({first}, {first} + {number}):
    client = Client()
    client.force_login(User.objects.create_user(f"e{{n}}"))
    print(f"e{{n}}", client.cookies["sessionid"].value)
"""


class Site:
    def __init__(self, installation: Any, rows: Sequence[dict[str, Any]]) -> None:
        self.installation, self._rows = installation, rows
        self._written = self._editors = 0

    def start(self, *, with_workers: bool = True) -> float:
        """Seconds until the sign-in page has loaded. It returns once drafts can be made."""
        installation, started = self.installation, time.perf_counter()
        is_newsroom = isinstance(installation, Newsroom)
        installation.start_server("serve" if is_newsroom else "run")
        build_opener(ProxyHandler({})).open(f"{installation.url}/login/").read()
        seconds = time.perf_counter() - started
        if not with_workers:
            return seconds
        if is_newsroom:
            installation.start_workers()
        wait_for(installation.is_healthy)
        return seconds

    def file_of(self, number: int) -> Path:
        """Of articles that have not been imported yet."""
        path: Path = self.installation.folder / f"{self._written}.jsonl"
        with path.open("w", encoding="utf-8") as file:
            for n, row in enumerate(islice(cycle(self._rows), number), self._written):
                article = {"id": f"wire-{n}", "title": row["title"], "body": row["body"]}
                print(json.dumps(article, ensure_ascii=False), file=file)
        self._written += number
        return path

    def load(self, path: Path) -> tuple[float, float]:
        """The seconds and peak megabytes of `import_articles`, from its start to its exit."""
        started = time.perf_counter()
        process = self.installation.spawn("import_articles", path)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(self.installation.output)
        return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e6

    def editors(self, number: int) -> list[Editor]:
        lines = self.installation.shell(_SIGNING_IN.format(first=self._editors, number=number))
        self._editors += number
        return [Editor(self.installation.url, *line.split()) for line in lines.splitlines()]

    def web_memory(self) -> str:
        status = Path(f"/proc/{self.installation.process.pid}/status").read_text()
        sizes = {
            name: int(kb) * 1024 / 1e6 for name, kb in re.findall(r"(\w+):\s+(\d+) kB", status)
        }
        return f"{sizes['VmRSS']:.0f} MB, of which {sizes['RssFile']:.0f} are shared files"


@contextmanager
def new_site(stack: str, rows: Sequence[dict[str, Any]]) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as folder:
        installation = (Newsroom if stack == "newsroom" else Installation)(Path(folder))
        installation.env["TANZAKU_VERIFIER"] = "off"
        try:
            yield Site(installation, rows)
        finally:
            installation.stop()


@contextmanager
def servers_for(stack: str) -> Iterator[None]:
    try:
        if stack == "newsroom":
            POSTGRES.is_durable = True
            POSTGRES.start()
            REDIS.start()
        yield
    finally:
        POSTGRES.remove()
        REDIS.remove()
