"""Rebuilds Table 3 of Makino et al. The same command resumes after an interruption."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.papers.systems import SCALES, SYSTEMS, trained
from benchmarks.papers.tables import histograms, table
from benchmarks.papers.trials import Task, Trial, lead, trial
from summarizer.corpus import Article, Reference, read_examples
from summarizer.errors import InputError
from summarizer.evaluation.report import length, signature
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.form import Form
from summarizer.text.language import Language

_LIMITS = (54, 17)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.papers", description=__doc__)
    parser.add_argument("corpus", type=Path, help="has train.jsonl, valid.jsonl and test.jsonl")
    parser.add_argument("out", type=Path, help="a folder for the models, drafts and tables")
    parser.add_argument("--scale", choices=SCALES, default=SCALES[0], help="how long to train")
    options = parser.parse_args(arguments)
    try:
        print(rebuild(options.corpus, options.out, options.scale))
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Repeat the command to resume.")


def rebuild(corpus: Path, out: Path, scale: str) -> str:
    def trials(tasks: Sequence[Task], limit: int | None) -> list[Trial]:
        found, drafts, starter = [lead(tasks)], out / "drafts", read_folder(STARTER)
        for system in SYSTEMS:
            if limit or system.is_told_length:
                files = trained(system, limit or 0, corpus, out / "models", scale)
                baseline = system.baseline.name if system.baseline else "LEAD"
                found.append(trial(system.name, baseline, files, tasks, drafts))
        found.append(trial("Starter, free", "LEAD", starter, tasks, drafts))
        return [*found, trial("Starter, as shipped", "LEAD", starter, tasks, drafts, free=False)]

    tests = {limit: read_examples(corpus / "test.jsonl", limit=limit) for limit in _LIMITS}
    parts = []
    for limit, examples in tests.items():
        tasks = [Task(example.article, example.references[0], limit) for example in examples]
        found = trials(tasks, limit)
        title = f"Length less the wanted length, at {limit} characters. Right of 0 is overlength."
        excesses = [length(task.reference.text) - limit for task in tasks]
        svg = histograms(found[1:], excesses, title)
        (out / f"lengths-{limit}.svg").write_text(svg, encoding="utf-8")
        parts += [f"### {limit} characters", table(found), f"![{title}](lengths-{limit}.svg)"]

    headlines = [
        Task(Article("", body), Reference(title, Form.HEADLINE), length(title))
        for title, body in (example.article for example in read_examples(corpus / "test.jsonl"))
        if title.strip() and body.strip()
    ]
    if headlines:
        parts += ["### The articles' own headlines", table(trials(headlines, None))]
    parts.append(f"`{signature(Language.JAPANESE, 'wanted', has_intervals=True)}`")
    (out / "tables.md").write_text(text := "\n\n".join(parts) + "\n", encoding="utf-8")
    return text


if __name__ == "__main__":
    main()
