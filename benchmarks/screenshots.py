"""Take the README's pictures from a real `manage.py run`, with the fictional sample articles.

The drafts and warnings are real. The study's editors, times and ratings are simulated.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from tests.browser.steps import headline, notice, sign_in, wait_for_drafts
from tests.files import ROOT
from tests.installation import Installation
from tests.servers import wait_for

_WIDTH = 1280
_UNFINISHED = "select count(*) from drafting_job where state in ('waiting', 'running')"
_UNVERIFIED = "select count(*) from drafting_draft where is_current and verifier_id is null"
_PLAN_STUDY = """
from django.contrib.auth.models import User
from editorapp.studies.planning.paper import create_replication
for number in range(7):
    User.objects.create_user(f"editor{number}")
study = create_replication()
study.name, study.practice_items, study.seed = "Example with simulated times", 0, 1
study.save()
study.slots.set(study.slots.filter(limit=17))
"""
_SIMULATE_STUDY = """
from random import Random
from editorapp.studies.models import Study
from editorapp.studies.running import lifecycle
from tests.studies import steps
rng = Random(1)
def seconds(trial):
    typical = 14 if trial.condition.kind == "in-length" else 20
    return typical * rng.lognormvariate(0, 0.2)
study = Study.objects.get()
steps.edit_all(
    steps.start(study),
    seconds=seconds,
    text=lambda trial: trial.draft.text[:17],
    score=lambda trial: rng.randint(3, 5),
)
lifecycle.close(study)
"""


def _wait_for_workers(installation: Installation) -> None:
    wait_for(lambda: installation.column(_UNFINISHED) == [0], seconds=600)


def _capture_desk(page: Page, installation: Installation, path: Path) -> None:
    """Show a headline that is too long and has a wrong number."""
    page.set_viewport_size({"width": _WIDTH, "height": 640})
    page.get_by_role("button", name="青葉野電機").click()
    wait_for_drafts(page)
    headline(page).fill("青葉野電機、北瀬市に120億円の新工場")
    expect(notice(page, "does not match the article’s numbers")).to_be_visible()
    if installation.env.get("TANZAKU_VERIFIER") != "off":
        expect(page.locator("[data-meaning-checked]")).to_have_count(2)
    expect(notice(page, "Saved")).to_be_visible()
    page.screenshot(path=path)


def _capture_results(page: Page, installation: Installation, path: Path) -> None:
    installation.shell(_PLAN_STUDY)
    _wait_for_workers(installation)
    installation.shell(_SIMULATE_STUDY)
    page.set_viewport_size({"width": _WIDTH, "height": 1020})
    page.goto(f"{installation.url}/studies/1/results/")
    expect(page.get_by_role("img", name="Time by condition")).to_be_visible()
    page.screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "images", metavar="DIR")
    out = parser.parse_args().out
    expect.set_options(timeout=60_000)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        installation = Installation(Path(folder))
        try:
            installation.start()
            _wait_for_workers(installation)
            if installation.env.get("TANZAKU_VERIFIER") != "off":
                wait_for(lambda: installation.column(_UNVERIFIED) == [0], seconds=600)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(locale="en-US")
            sign_in(page, installation.url, "admin", installation.password)
            _capture_desk(page, installation, out / "desk.png")
            _capture_results(page, installation, out / "study-results.png")
        finally:
            installation.stop()


if __name__ == "__main__":
    main()
