"""One system's drafts for one set of references, kept on disk so that a rerun can skip them."""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from summarizer.atomic import write_atomically
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.corpus import Article, Reference
from summarizer.decoding.drafter import Drafter
from summarizer.evaluation.report import Metrics, Pair, draft_metrics, length, trim
from summarizer.models.folder import ModelFiles
from summarizer.text.words import split

_TIMED = 20


class Task(NamedTuple):
    article: Article
    reference: Reference
    limit: int


class Written(NamedTuple):
    text: str
    trimmed: str
    length: int
    wanted: int
    """Both in the system's own unit."""


class Trial(NamedTuple):
    name: str
    baseline: str | None
    written: list[Written]
    shares: list[Metrics]
    seconds: float | None = None
    counts_words: bool = False


def lead(tasks: Sequence[Task]) -> Trial:
    texts = [trim("".join(task.article), task.limit) for task in tasks]
    written = [Written(t, t, length(t), task.limit) for t, task in zip(texts, tasks, strict=True)]
    return Trial("LEAD", None, written, _scored(tasks, written))


def trial(
    name: str,
    baseline: str | None,
    files: ModelFiles,
    tasks: Sequence[Task],
    folder: Path,
    *,
    free: bool = True,
) -> Trial:
    """The time is measured afresh at each run, one article at a time."""
    backend = PointerBackend.load(files)
    key = hashlib.sha256(json.dumps([files.checksum, tasks, free]).encode()).hexdigest()
    written = _kept(folder / f"{key[:16]}.json", lambda: _write(backend, tasks, free=free))
    _write(backend, tasks[:1], free=free)
    start = time.perf_counter()
    for task in tasks[:_TIMED]:
        _write(backend, [task], free=free)
    seconds = (time.perf_counter() - start) / len(tasks[:_TIMED])
    scores = _scored(tasks, written)
    return Trial(name, baseline, written, scores, seconds, backend.network.counts_words)


def _kept(path: Path, make: Callable[[], list[Written]]) -> list[Written]:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(make(), ensure_ascii=False).encode())
    return [Written(*row) for row in json.loads(path.read_bytes())]


def _write(backend: PointerBackend, tasks: Sequence[Task], *, free: bool) -> list[Written]:
    """As in the paper, LC is told the reference's number of words, and is measured in words."""
    drafter, model, found = Drafter(backend), backend.network, {}
    alike = defaultdict(list)
    for number, (_, reference, limit) in enumerate(tasks):
        wanted = len(split(reference.text)) if model.counts_words else limit
        alike[wanted, reference.form].append(number)
    for (wanted, form), numbers in alike.items():
        limit = round(wanted * model.architecture.word_length)
        outcomes = drafter.draft([tasks[n].article for n in numbers], limit, form=form, free=free)
        for number, outcome in zip(numbers, outcomes, strict=True):
            text, words = outcome.text or "", outcome.candidate.tokens if outcome.candidate else ()
            if model.counts_words:
                found[number] = Written(text, "".join(words[:wanted]), len(words), wanted)
            else:
                found[number] = Written(text, trim(text, wanted), length(text), wanted)
    return [found[number] for number in range(len(tasks))]


def _scored(tasks: Sequence[Task], written: Sequence[Written]) -> list[Metrics]:
    return [
        draft_metrics(Pair(task.article, task.reference, draft.trimmed), None)
        | {"over": draft.length > draft.wanted}
        for task, draft in zip(tasks, written, strict=True)
    ]
