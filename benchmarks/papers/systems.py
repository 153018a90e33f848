"""The systems of Table 3, and how each is trained."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.progress import progress
from summarizer.corpus import read_examples
from summarizer.models.folder import ModelFiles
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from summarizer.training.settings import Objective, Settings

SCALES = ("small", "paper", "tiny")


class System(NamedTuple):
    name: str
    preset: str
    objective: Objective = Objective.MLE
    baseline: "System | None" = None
    """What it is compared with. It starts from that system's weights."""

    @property
    def is_told_length(self) -> bool:
        return self.preset in ("pg-lenemb", "lc")


_PG = System("PG (MLE)", "pg")
_LENEMB, _LC = System("PG w/ LE (MLE)", "pg-lenemb"), System("LC (MLE)", "lc")
SYSTEMS = (
    _PG,
    System("PG + coverage (MLE)", "pg-coverage", baseline=_PG),
    _LENEMB,
    System("PG w/ LE (MRT)", "pg-lenemb", Objective.MRT, _LENEMB),
    System("PG w/ LE (GOLC)", "pg-lenemb", Objective.GOLC, _LENEMB),
    _LC,
    System("LC (MRT)", "lc", Objective.MRT, _LC),
    System("LC (GOLC)", "lc", Objective.GOLC, _LC),
)


def settings_of(system: System, scale: str) -> Settings:
    """The paper's rates suit its 163,220 pairs. A corpus of thousands needs fewer, larger steps."""
    settings = replace(PRESETS[system.preset], objective=system.objective)
    if scale == "paper":
        return settings
    settings = replace(settings, epochs=5, constant_rate=False, risk_steps=100)
    if settings.momentum:
        settings = replace(settings, epochs=12)
    else:
        settings = replace(settings, learning_rate=4e-3)
    if scale == "tiny":
        sizes = replace(settings.architecture, source_words=30, embedding=8, hidden=8)
        settings = replace(settings, architecture=sizes, epochs=1, risk_steps=1, bfloat16=False)
    return settings


def trained(system: System, limit: int, corpus: Path, out: Path, scale: str) -> ModelFiles:
    """A network that cannot be told a length is trained for each limit apart, as in the paper."""
    only = None if system.is_told_length else limit
    folder = out / "-".join(map(str, filter(None, [system.preset, system.objective, only])))
    after = system.baseline and trained(system.baseline, limit, corpus, out, scale)
    data = (read_examples(corpus / f"{name}.jsonl", limit=only) for name in ("train", "valid"))
    with progress(folder.name) as show:
        return train(next(data), next(data), folder, settings_of(system, scale), show, after=after)
