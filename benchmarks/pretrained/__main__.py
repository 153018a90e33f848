"""Trains and scores pretrained models on English headlines. The same command resumes."""

import argparse
import json
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.pretrained.corpus import (
    HEADLINE_LIMIT,
    split,
    with_lead,
    with_summaries,
    without_dateline,
)
from benchmarks.pretrained.tables import System, table
from benchmarks.progress import progress
from summarizer.atomic import write_atomically
from summarizer.corpus import Example
from summarizer.decoding.drafter import Drafter
from summarizer.errors import InputError
from summarizer.evaluation.report import signature, trim
from summarizer.models.folder import MANIFEST, ModelFiles, read_folder
from summarizer.models.pretrained import pretrained_files
from summarizer.text.language import Language
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from summarizer.training.settings import Objective

_SMALL, _BASE, _BART = "google/flan-t5-small", "google/flan-t5-base", "facebook/bart-large-cnn"


class Experiment:
    """Keeps its models and drafts in a folder."""

    def __init__(self, articles: Path, out: Path, part: str) -> None:
        self._parts, self._out, self._part = split(articles), out, part
        self._path = articles
        self.examples: list[Example] = self._parts[part]

    def model(self, base: str, objective: Objective | None) -> ModelFiles:
        """Return the base, or an adapter. MRT and GOLC both go on from the same MLE adapter."""
        parent = pretrained_files(base, Language.ENGLISH)
        if objective is None:
            return parent
        folder = self._out / f"{Path(base).name}-{objective}"
        if (folder / MANIFEST).exists():
            return read_folder(folder)
        after = None if objective == Objective.MLE else self.model(base, Objective.MLE)
        training = [with_lead(example) for example in self._parts["train"]]
        settings = replace(PRESETS["lora"], objective=objective)
        with progress(folder.name) as report:
            return train(training, self._parts["valid"], folder, settings, report, parent, after)

    def starter(self) -> ModelFiles:
        """Return the MLE adapter, after it has also learnt to write summaries."""
        folder = self._out / "starter"
        if (folder / MANIFEST).exists():
            return read_folder(folder)
        training, valid = (with_summaries(self._path, self._parts[p]) for p in ("train", "valid"))
        settings = replace(PRESETS["lora"], objective=Objective.MLE, epochs=2)
        parent = self.model(_BASE, Objective.MLE)
        with progress(folder.name) as report:
            return train(training, valid, folder, settings, report, parent)

    def system(self, base: str, objective: Objective | None, *, free: bool) -> System:
        name = f"{Path(base).name}, {objective.upper() if objective else 'as published'}"
        return self.drafts(name, self.model(base, objective), free=free)

    def drafts(self, name: str, files: ModelFiles, *, free: bool) -> System:
        path = self._out / f"{self._part}-{'free' if free else 'masked'}-{files.checksum[:12]}.json"
        if not path.exists():
            drafter, articles = Drafter.load(files), [e.article for e in self.examples]
            start = time.process_time()
            texts = [o.text or "" for o in drafter.draft(articles, HEADLINE_LIMIT, free=free)]
            seconds = (time.process_time() - start) / len(texts)
            write_atomically(path, json.dumps([texts, seconds], indent=0).encode())
        return System(name, *json.loads(path.read_bytes()))

    def leads(self) -> list[System]:
        bodies = [example.article.body for example in self.examples]
        undated = map(without_dateline, bodies)
        return [
            System("The body's first 60", [trim(body, HEADLINE_LIMIT) for body in bodies]),
            System("The same, after any dateline", [trim(b, HEADLINE_LIMIT) for b in undated]),
        ]


def tables(experiment: Experiment) -> Iterator[str]:
    for base, objectives in ((_SMALL, list(Objective)), (_BASE, [Objective.MLE, Objective.GOLC])):
        free = [experiment.system(base, objective, free=True) for objective in objectives]
        yield table(free, experiment.examples)
    choices = [(_BART, None), (_BASE, None), (_BASE, Objective.MLE), (_BASE, Objective.GOLC)]
    masked = [experiment.system(base, objective, free=False) for base, objective in choices]
    masked.append(experiment.drafts("The starter", experiment.starter(), free=False))
    yield table([*experiment.leads(), *masked], experiment.examples)
    yield f"`{signature(Language.ENGLISH, HEADLINE_LIMIT, has_intervals=True)}`"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pretrained", description=__doc__)
    parser.add_argument("articles", type=Path, help="JSON lines: id, title and body")
    parser.add_argument("out", type=Path, help="a folder for the models and drafts")
    parser.add_argument("--part", choices=("valid", "test"), default="test", help="what to score")
    options = parser.parse_args(arguments)
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        for text in tables(Experiment(options.articles, options.out, options.part)):
            print(text, end="\n\n", flush=True)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
