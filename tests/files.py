"""Files that several tests read or write."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
HELD_OUT = ROOT / "tests/held_out"
COUNTING_CASES = json.loads((ROOT / "tests/counting_cases.json").read_text(encoding="utf-8"))


def parse_lines(text):
    return [json.loads(line) for line in text.splitlines()]


SAMPLES = parse_lines((ROOT / "editorapp/articles/samples.jsonl").read_text(encoding="utf-8"))
STORIES, TRAPS = (
    parse_lines((HELD_OUT / f"{name}.jsonl").read_text(encoding="utf-8"))
    for name in ("stories", "traps")
)


def write_lines(path, rows, encoding="utf-8"):
    lines = [row if isinstance(row, str) else json.dumps(row, ensure_ascii=False) for row in rows]
    path.write_text("\n".join(lines) + "\n", encoding=encoding)
    return path
