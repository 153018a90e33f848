"""Recomputes a study's time ratios from its edits.csv. It needs NumPy, and nothing of Tanzaku.

Run it in the folder of the download: python recompute.py
Each ratio comes from least squares on log time, with the effects that results.json names.
"""

import csv
import json
from pathlib import Path

import numpy as np


def ratio(edits: list[dict[str, str]], condition: str, effects: list[str]) -> float:
    columns = [np.array([[edit["condition"] == condition, 1] for edit in edits], dtype=float)]
    for effect in effects:
        values = np.array([[edit[effect]] for edit in edits])
        is_order = effect == "order"
        columns.append(np.log(values.astype(float)) if is_order else values == np.unique(values))
    log_times = np.log([float(edit["edit_seconds"]) for edit in edits])
    return float(np.exp(np.linalg.lstsq(np.hstack(columns), log_times, rcond=None)[0][0]))


def main(folder: Path) -> None:
    csv.field_size_limit(10**7)
    with (folder / "edits.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [{k: v.removeprefix("'") for k, v in row.items()} for row in csv.DictReader(file)]
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    for found in results["comparisons"]:
        slot, pair = found["slot"], (found["condition"], results["baseline"])
        edits = [
            r for r in rows if not r["excluded"] and r["slot"] == slot and r["condition"] in pair
        ]
        answer = found["message"] or f"{ratio(edits, pair[0], found['effects']):.4f}"
        print(f"Slot {slot}, {pair[0]} / {pair[1]}: {answer}")


if __name__ == "__main__":
    main(Path(__file__).parent)
