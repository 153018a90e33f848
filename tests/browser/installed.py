"""Tanzaku as pip installed it in the environment at TEST_VENV. `make test-wheel` makes one.

The file's name keeps it out of the other runs.
"""

import ast
import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import headline, sign_in, start_editing, submit, wait_for_drafts
from tests.files import ROOT, SAMPLES, parse_lines, write_lines
from tests.installation import Installation

VENV = Path(os.environ["TEST_VENV"])
[PACKAGES] = VENV.glob("lib/python*/site-packages")
PLACES = {
    "editorapp": "editorapp",
    "summarizer": "summarizer",
    "templates": "editorapp/templates",
    "static": "editorapp/static",
}


class Installed(Installation):
    """For a user whose home is this folder, and who has set nothing."""

    def __init__(self, folder):
        super().__init__(folder)
        self.home = folder / ".tanzaku"
        self.env = {"HOME": str(folder), "PATH": os.defpath, "TANZAKU_VERIFIER": "off"}

    def run(self, program, *arguments):
        command = [VENV / "bin" / program, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=300
        )

    def spawn(self, *arguments):
        with self.log.open("a") as log:
            command = [VENV / "bin/tanzaku", *map(str, arguments)]
            self.processes.append(
                subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=log, stderr=log)
            )
        return self.processes[-1]


@pytest.fixture
def installed(tmp_path):
    found = Installed(tmp_path)
    yield found
    found.stop()


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder) for path in found if "__pycache__" not in path.parts}


def imported_by(path):
    """Inside functions too, where the heavy libraries are."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split(".")[0]


@pytest.mark.parametrize("name", PLACES)
def test_no_file_is_left_behind(name):
    assert files_in(ROOT / name) - files_in(PACKAGES / PLACES[name]) == set()


def test_every_library_that_the_code_imports_came_with_it(installed):
    sources = [*PACKAGES.glob("editorapp/**/*.py"), *PACKAGES.glob("summarizer/**/*.py")]
    names = {name for path in sources for name in imported_by(path)}
    script = (
        "import sys, importlib.util as u; print([n for n in sys.argv[1:] if not u.find_spec(n)])"
    )
    assert installed.run("python", "-c", script, *names, "pytest").stdout == "['pytest']\n"
    assert installed.run("pip", "check").returncode == 0


def test_the_summarizer_drafts_with_the_starter_model(installed, tmp_path):
    wire = write_lines(tmp_path / "wire.jsonl", SAMPLES[:1])
    result = installed.run("python", "-m", "summarizer", "draft", "--limit", 17, wire)
    assert result.returncode == 0, result.stderr
    assert 0 < parse_lines(result.stdout)[0]["length"] <= 17


def test_the_main_job(page, installed, tmp_path):
    missing = []
    page.on("response", lambda answer: answer.status == 404 and missing.append(answer.url))
    installed.start()
    assert "/tanzaku changepassword admin" in installed.output
    sign_in(page, installed.url, "admin", installed.password)
    start_editing(page)
    wait_for_drafts(page)
    draft = headline(page).input_value()
    submit(page)
    assert draft in installed.column("select text from desk_summary")

    for address in ("admin/", "api/v1/", "import/", "models/", "studies/", "timings/"):
        assert page.goto(f"{installed.url}/{address}").status == 200
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("link", name="記事を貼り付け")).to_be_visible()
    assert missing == []

    wire = write_lines(tmp_path / "wire.jsonl", [SAMPLES[0] | {"id": "another"}])
    assert "1 new" in installed.run("tanzaku", "import_articles", wire).stdout
    assert "Traceback" not in installed.output
