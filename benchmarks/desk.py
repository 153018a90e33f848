"""From key to painted result in Chromium, under `run`: help, meaning and the next article.

Each is measured on a quiet installation, during a retraining if there is an archive, and then
while a large import is stored and drafted.
"""

import argparse
import json
import os
import shutil
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from playwright.sync_api import Locator, Page, expect, sync_playwright

from summarizer.jsonlines import read_rows
from summarizer.text.words import split
from tests.browser.steps import sign_in
from tests.files import write_lines
from tests.installation import Installation
from tests.servers import wait_for

_WAITING = "select count(*) from drafting_job where state in ('waiting', 'running')"
_STAGE = "select stage from learning_run"
_UNVERIFIED = "select count(*) from drafting_draft where is_current and verifier_id is null"
_MEANING_STOPWATCH = """(slot) => {
  window.elapsed = new Promise((resolve) => {
    const onInput = ({ timeStamp }) => {
      const observer = new MutationObserver(() => {
        if (!slot.hasAttribute("data-meaning-checked")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      observer.observe(slot, { attributeFilter: ["data-meaning-checked"] });
    };
    slot.addEventListener("input", onInput, { once: true });
  });
}"""
_RETRAINING = """
from pathlib import Path
from editorapp.learning import archives, runs
archives.add_archive(Path({path!r}).read_bytes(), "archive.jsonl")
runs.request(None)
"""
_CANCELLING = """
from editorapp.learning.models import Run
Run.objects.unfinished().end(Run.State.CANCELLED)
"""
_STOPWATCH = """(kind) => {
  const address = () => document.getElementById("desk").dataset.address;
  const before = address();
  const isAsking = () => document.querySelector(".is-asking");
  const isOver = () => (kind === "next" ? address() !== before : !isAsking());
  window.elapsed = new Promise((resolve) => {
    const onKey = ({ key, timeStamp }) => {
      if (["Alt", "Control"].includes(key)) return;
      removeEventListener("keydown", onKey, true);
      const observer = new MutationObserver(() => {
        if (!isOver()) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true });
    };
    addEventListener("keydown", onKey, true);
  });
}"""


class Editor:
    """Asks for each kind of help in each slot, then submits."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._is_verified = os.environ.get("TANZAKU_VERIFIER") != "off"
        self.times: dict[str, list[float]] = defaultdict(list)
        self.offered: list[int] = []

    def edit(self) -> None:
        page = self._page
        lead = page.locator("article p[data-start]").first.inner_text()
        for slot in page.locator("[data-edit]").all():
            box, limit = slot.locator("textarea"), int(slot.get_attribute("data-limit") or 0)
            expect(box).not_to_have_value("", timeout=60_000)
            draft = box.input_value()
            nouns = [w.text for w in split(lead) if w.tag.startswith("名詞") and len(w.text) > 1]

            if self._is_verified:
                expect(slot).to_have_attribute("data-meaning-checked", "", timeout=60_000)
                slot.evaluate(_MEANING_STOPWATCH)
                box.fill(draft[1:])
                self.times[f"meaning, {limit}"].append(page.evaluate("window.elapsed"))
            self._type(box, draft)
            self._time(f"alternatives, {limit}", "Alt+A")
            self.offered.append(slot.locator("[data-offers] button:visible").count())
            self._type(box, draft[: len(draft) // 3])
            self._time(f"finish, {limit}", "Alt+C")
            page.keyboard.press("Alt+K")
            page.keyboard.insert_text(next((n for n in nouns if n not in draft), nouns[0]))
            self._time(f"keep, {limit}", "Enter")
            self._type(box, f"{lead[: limit - len(draft) + limit // 4]}、{draft}")
            self._time(f"shorten, {limit}", "Alt+S")
            self._type(box, draft)
        self._time("next", "Control+Enter")

    def _type(self, box: Locator, text: str) -> None:
        box.fill(text)
        self._page.wait_for_timeout(300)

    def _time(self, name: str, key: str) -> None:
        self._page.evaluate(_STOPWATCH, name)
        self._page.keyboard.press(key)
        self.times[name].append(self._page.evaluate("window.elapsed"))
        expect(self._page.locator('[data-notice="help-failed"]:visible')).to_have_count(0)
        expect(self._page.locator('[data-notice="help-no-worker"]:visible')).to_have_count(0)


def _round(page: Page, title: str, articles: int) -> None:
    editor = Editor(page)
    for _ in range(articles):
        editor.edit()
    print(f"\n{title:40}median    p95  (ms, {articles} articles)")
    for name, times in sorted(editor.times.items()):
        print(
            f"  {name:36}{median(times):8.0f}{quantiles(times, n=20, method='inclusive')[-1]:7.0f}"
        )
    others = ("next", "meaning")
    helps = [
        t for name, times in editor.times.items() if not name.startswith(others) for t in times
    ]
    print(f"  {'all help':36}{median(helps):8.0f}")
    enough = sum(number >= 3 for number in editor.offered)
    print(f"  three or more alternatives in {enough} of {len(editor.offered)} requests", flush=True)


def _copies(rows: list[dict[str, Any]], number: int, folder: Path) -> Path:
    copies = (row | {"id": f"{number}-{n}"} for n, row in enumerate(islice(cycle(rows), number)))
    path: Path = write_lines(folder / f"{number}.jsonl", list(map(json.dumps, copies)))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines of articles")
    parser.add_argument("--articles", type=int, default=30, help="edited in each round")
    parser.add_argument("--imported", type=int, default=10_000)
    parser.add_argument("--archive", type=Path, help="also measure while retraining on these rows")
    options = parser.parse_args()
    rounds = 2 if options.archive else 1
    rows = [row.fields for row in read_rows(options.file)]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, installation = Path(name), Installation(Path(name))
        try:
            installation.start("--articles", _copies(rows, options.articles * rounds + 2, folder))
            wait_for(lambda: installation.column(_WAITING) == [0], seconds=600)
            if os.environ.get("TANZAKU_VERIFIER") != "off":
                wait_for(lambda: installation.column(_UNVERIFIED) == [0], seconds=600)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en-US")
            sign_in(page, installation.url, "admin", installation.password)
            page.goto(f"{installation.url}/settings/")
            page.get_by_label("Ask for ratings").fill("0")
            page.get_by_role("button", name="Save").click()
            page.goto(installation.url)
            page.get_by_role("button", name="Start editing").click()
            _round(page, "Quiet", options.articles)

            if options.archive:
                installation.shell(_RETRAINING.format(path=str(options.archive.resolve())))
                wait_for(lambda: installation.column(_STAGE) == ["mle"], seconds=600)
                _round(page, "Retraining", options.articles)
                print(f"  its stage at the end: {installation.column(_STAGE)[0]}")
                installation.shell(_CANCELLING)

            if not options.imported:
                return
            wire = _copies(rows, options.imported, folder)
            with ThreadPoolExecutor() as pool:
                importing = pool.submit(installation.manage, "import_articles", wire)
                wait_for(lambda: installation.column(_WAITING) != [0])
                _round(page, f"Importing {options.imported:,} articles", options.articles)
                importing.result().check_returncode()
            print(f"  drafts still to be made at the end: {installation.column(_WAITING)[0]:,}")
        finally:
            installation.stop()


if __name__ == "__main__":
    main()
