"""The starter's recipe: MLE from an earlier starter, then GOLC with the verifier's verdict.

Each stage writes a model folder in OUT. Repeated, the command resumes.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.building import extended_vocabulary
from summarizer.backends.pointer.networks.resizing import resize_embeddings
from summarizer.corpus import Example, read_examples
from summarizer.decoding.weights import DecodingWeights
from summarizer.models.fingerprints import fingerprints, learnt_by
from summarizer.models.folder import MANIFEST, read_folder
from summarizer.training.checkpoint import CHECKPOINT
from summarizer.training.denoising import DenoisingTasks
from summarizer.training.loop import Report, optimise
from summarizer.training.plan import plan
from summarizer.training.presets import FAITHFULNESS_WEIGHT, PRESETS
from summarizer.training.settings import Objective, Settings
from summarizer.verifier.verifier import Verifier

_SOURCE_WORDS, _LONGEST = 180, 120
_POLITE = ("まし", "ます", "です", "でし")
"""A model that can generate these is taken to write politely."""
_MLE = replace(PRESETS["starter"], objective=Objective.MLE, exercise_epochs=0, most_generated=100)
_STAGES = {
    "mle": replace(_MLE, epochs=6),
    "starter": replace(
        _MLE,
        objective=Objective.GOLC,
        epochs=0,
        risk_steps=40,
        risk_learning_rate=6e-5,
        samples=4,
        faithfulness=FAITHFULNESS_WEIGHT,
    ),
}
_DECODING = DecodingWeights(word_agreement=20, edit_agreement=20)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.starter", description=__doc__)
    parser.add_argument("parent", type=Path, help="the model folder to continue from")
    parser.add_argument("out", type=Path)
    parser.add_argument("--train", type=Path, nargs="+", required=True)
    parser.add_argument("--valid", type=Path, nargs="+", required=True)
    options = parser.parse_args()
    examples, validation = (
        [example for path in paths for example in read_examples(path)]
        for paths in (options.train, options.valid)
    )
    parent = files = read_folder(options.parent)
    for name, settings in _STAGES.items():
        folder = options.out / name
        if not (folder / MANIFEST).exists():
            backend = PointerBackend(PointerBackend.load(files).network, _DECODING)
            if files is parent:
                backend = _widened(backend, examples, settings)
            settings = replace(settings, architecture=backend.network.architecture)
            losses = _learn(backend, examples, validation, settings, folder)
            learnt = fingerprints(example.article.body for example in examples + validation)
            record = {"settings": settings.recorded(), "train": {"articles": len(examples)}}
            details = {
                "training": record | {"parent": files.checksum},
                "scores": {"valid_loss": losses},
                "fingerprints": sorted({*learnt, *(learnt_by(parent.description) or ())}),
            }
            backend.save(folder, details)
            (folder / CHECKPOINT).unlink(missing_ok=True)
        files = read_folder(folder)


def _widened(
    parent: PointerBackend, examples: Sequence[Example], settings: Settings
) -> PointerBackend:
    """Return the parent with a longer reach, longer summaries and the examples' words."""
    network = parent.network
    network.architecture = replace(network.architecture, source_words=_SOURCE_WORDS)
    settings = replace(settings, architecture=network.architecture)
    vocabulary = extended_vocabulary(network.vocabulary, examples, settings)
    plain = [word for word in vocabulary.generated if word.key not in _POLITE]
    return PointerBackend(
        resize_embeddings(network, replace(vocabulary, generated=plain), _LONGEST), _DECODING
    )


def _learn(
    backend: PointerBackend,
    training: Sequence[Example],
    validation: Sequence[Example],
    settings: Settings,
    folder: Path,
) -> list[float]:
    """Return the validation loss after each epoch."""
    no_tasks = DenoisingTasks([], backend.network.architecture, backend.network.vocabulary)
    steps = list(plan(no_tasks, training, settings))
    folder.mkdir(parents=True, exist_ok=True)
    with tqdm(desc=folder.name, total=len(steps), mininterval=10) as bar:

        def show(report: Report) -> None:
            bar.update(report.done - bar.n)

        progress = optimise(
            backend,
            steps,
            validation,
            settings,
            checkpoint=folder / CHECKPOINT,
            fingerprint=str(settings),
            report=show,
            verifier=Verifier.load() if settings.faithfulness else None,
        )
    return progress.valid_losses


if __name__ == "__main__":
    main()
