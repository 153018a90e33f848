"""Starts real installations on loopback, and measures them over HTTP. docs/speed.md has more."""

import argparse
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.load import crowd
from benchmarks.load.editor import Editor
from benchmarks.load.site import new_site, servers_for
from summarizer.jsonlines import read_rows
from tests.servers import wait_for

Rows = Sequence[dict[str, Any]]
_ROUNDS = 3
_UNDRAFTED = "select count(*) from drafting_job where state in ('waiting', 'running')"


def start(stack: str, rows: Rows) -> None:
    seconds = []
    for _ in range(_ROUNDS):
        with new_site(stack, rows) as site:
            seconds.append(site.start())
    print(f"First start: {_spread(seconds)} s")


def imports(stack: str, rows: Rows) -> None:
    for number, rounds in ((10_000, _ROUNDS), (100_000, 1)):
        runs = []
        for _ in range(rounds):
            with new_site(stack, rows) as site:
                site.installation.manage("migrate").check_returncode()
                path = site.file_of(number)
                size = path.stat().st_size / 1e6
                runs.append(site.load(path))
        seconds, peaks = zip(*runs, strict=True)
        print(f"Import of {number:,} ({size:.0f} MB): {_spread(seconds)} s, {max(peaks):.0f} MB")


def alone(stack: str, rows: Rows) -> None:
    """With drafts for the articles that are taken, and the rest still being drafted."""
    with new_site(stack, rows) as site:
        site.start()
        site.load(site.file_of(10_000))
        print(f"Web process, idle: {site.web_memory()}")
        wait_for(lambda: site.installation.column(_UNDRAFTED)[0] < 2 * 9_700, seconds=600)
        editors = site.editors(40)
        for editor in editors:
            for _ in range(1 + 4 * 5):
                editor.act()
        _report("One editor at a time, 10,000 articles", editors)
        print(f"Web process, afterwards: {site.web_memory()}")


def together(stack: str, rows: Rows, count: int = 50, *, with_workers: bool = True) -> None:
    seconds = 60
    with new_site(stack, rows) as site:
        site.installation.manage("migrate").check_returncode()
        site.load(site.file_of(100_000))
        site.start(with_workers=with_workers)
        editors, over = site.editors(count), threading.Event()
        files = [site.file_of(10_000) for _ in range(seconds // 4)]
        time.sleep(20)  # Until the last worker has started.

        def keep_importing() -> int:
            for done, path in enumerate(files):
                if over.is_set():
                    return done
                site.load(path)
            raise RuntimeError("The imports ended before the editors did.")

        with ThreadPoolExecutor() as pool:
            importing = pool.submit(keep_importing)
            errors = crowd.work(editors, seconds)
            over.set()
        _report(f"{count} editors, 100,000 articles, {importing.result()} imports", editors)
        print(
            f"Errors: {len(errors)}, double claims: {crowd.double_claims(site)}, lost edits: "
            f"{crowd.lost_edits(site, editors)} of {sum(len(e.submitted) for e in editors)}, "
            f"web process: {site.web_memory()}",
            *errors,
            sep="\n",
        )


def fewer(stack: str, rows: Rows) -> None:
    together(stack, rows, 25)


def apart(stack: str, rows: Rows) -> None:
    """As when a newsroom's workers have machines of their own. No drafts are made."""
    if stack == "newsroom":
        print("With no workers on this machine:")
        together(stack, rows, with_workers=False)


def archive(stack: str, rows: Rows) -> None:
    """Every page and periodic job, with 200,000 articles that are mostly done with."""
    with new_site(stack, rows) as site:
        site.installation.manage("migrate").check_returncode()
        command = [sys.executable, "-m", "benchmarks.load.archive"]
        for step in (["fill", str(site.file_of(250))], ["time"]):
            subprocess.run([*command, *step], env=site.installation.env, check=True)


def _spread(values: Sequence[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def _report(title: str, editors: Sequence[Editor]) -> None:
    print(f"{title}\n{'':10}requests  median     p95    most  (ms)")
    for step in ("next", "open", "save", "check", "submit", "news"):
        times = [time for editor in editors for time in editor.times[step]]
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        print(f"  {step:8}{len(times):8}{median(times):8.1f}{p95:8.1f}{max(times):8.1f}")


def main() -> None:
    every_part = (start, imports, alone, together, fewer, apart, archive)
    parts = {part.__name__: part for part in every_part}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stack", choices=["embedded", "newsroom"])
    parser.add_argument("file", type=Path, help="JSON lines of articles, repeated as needed")
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    options = parser.parse_args()
    rows = [row.fields for row in read_rows(options.file)]
    with servers_for(options.stack):
        for name in options.only:
            parts[name](options.stack, rows)


if __name__ == "__main__":
    main()
