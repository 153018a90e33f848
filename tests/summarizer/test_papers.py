from xml.etree import ElementTree

import pytest

from benchmarks.papers.__main__ import rebuild
from benchmarks.papers.systems import SYSTEMS
from tests.files import SAMPLES, write_lines


@pytest.mark.slow
def test_one_command_builds_the_tables_and_a_second_run_trains_nothing(tmp_path):
    rows = [
        row | {"summaries": {"17": row["title"][:12], "54": row["body"][:30] + "。"}}
        for row in SAMPLES
    ]
    for name, part in (("train", rows), ("valid", rows[:2]), ("test", rows[:2])):
        write_lines(tmp_path / f"{name}.jsonl", part)

    def run():
        text = rebuild(tmp_path, tmp_path / "out", "tiny")
        kept = [*tmp_path.glob("out/models/*/*"), *tmp_path.glob("out/drafts/*")]
        return text, {path: path.stat().st_mtime_ns for path in kept}

    text, files = run()
    for system in SYSTEMS:
        assert text.count(f"| {system.name} |") == 2 + system.is_told_length
    assert text.count("| LEAD |") == 3
    assert ElementTree.parse(tmp_path / "out/lengths-54.svg").findall(".//{*}rect")
    assert run()[1] == files
