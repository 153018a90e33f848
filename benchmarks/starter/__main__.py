"""Makes the starter model in OUT/starter. The same command resumes after an interruption."""

import argparse
import sys
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.progress import progress
from benchmarks.starter.readings import readings
from benchmarks.starter.teacher import Library, Teacher, imitation_loss
from summarizer.allocator import keep_freed_memory
from summarizer.corpus import read_examples
from summarizer.device import best_device
from summarizer.errors import InputError
from summarizer.models.folder import ModelFiles
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.storage import from_files, to_files
from summarizer.training.batches import Dataset, tokenise
from summarizer.training.exercises import Exercises
from summarizer.training.loop import Likelihood, optimise
from summarizer.training.plan import plan
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from summarizer.training.settings import Objective, Settings

_TEACHERS, _TEACHER_EPOCHS, _STUDENT_EPOCHS = 2, 6, 12


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.starter", description=__doc__)
    parser.add_argument("corpus", type=Path, help="has train.jsonl and valid.jsonl")
    parser.add_argument("out", type=Path, help="a folder for every stage")
    options = parser.parse_args()
    keep_freed_memory()
    try:
        make(options.corpus, options.out, PRESETS["starter"])
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Repeat the command to resume.")


def make(corpus: Path, out: Path, settings: Settings) -> ModelFiles:
    training, validation = (read_examples(corpus / f"{n}.jsonl") for n in ("train", "valid"))
    with progress("exercises") as report:
        drills = replace(settings, epochs=0, objective=Objective.MLE, rewards_f=False)
        drilled = train(training, validation, out / "exercises", drills, report)
    start = from_files(drilled, best_device())
    assert isinstance(start, PointerGenerator)
    words, vocabulary = start.architecture.source_words, start.vocabulary
    parts = [[tokenise(example, words) for example in part] for part in (training, validation)]
    learnt, held_out = (Dataset(part, vocabulary) for part in parts)
    rows = readings([one.passage for part in parts for one in part], out / "readings.safetensors")
    library = Library(rows, [learnt, held_out])

    def fit(model: PointerGenerator, loss: Likelihood, name: str, epochs: int, seed: int) -> None:
        """The checkpoint stays, so a finished stage is only loaded."""
        own = replace(drills, exercise_epochs=0, epochs=epochs, seed=seed)
        steps = list(plan(Exercises([], start.architecture, vocabulary), learnt, own))
        with progress(name) as report:
            optimise(
                *(model, steps, held_out, own),
                checkpoint=out / f"{name}.safetensors",
                fingerprint=f"{drilled.checksum} {epochs}",
                report=report,
                likelihood=loss,
            )

    teachers = [Teacher(start, library).to(start.device) for _ in range(_TEACHERS)]
    for seed, teacher in enumerate(teachers, 1):
        fit(teacher, teacher.likelihood, f"teacher-{seed}", _TEACHER_EPOCHS, seed)
    student = deepcopy(start)
    fit(student, partial(imitation_loss, student, teachers), "student", _STUDENT_EPOCHS, 0)
    with progress("golc") as report:
        after = to_files(student, {})
        return train(training, validation, out / "starter", settings, report, after=after)


if __name__ == "__main__":
    main()
