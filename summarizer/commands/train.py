"""Train a model. The same command resumes after an interruption."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from summarizer.api import main_language
from summarizer.commands import arguments
from summarizer.corpus import Example, article_in, read_corpus, read_examples
from summarizer.errors import InputError
from summarizer.models.fingerprints import fingerprints
from summarizer.models.folder import PRETRAINED, SERVED, ModelFiles
from summarizer.models.names import find_model, kind_named
from summarizer.text.language import Language
from summarizer.training.presets import (
    FAITHFULNESS_WEIGHT,
    LEGACY_PRESETS,
    PRESETS,
    for_language,
    retraining_preset_name,
)
from summarizer.training.settings import Objective, Settings
from summarizer.verifier.verdicts import Assessor


def add_arguments(parser: ArgumentParser) -> None:
    rows = "JSON lines: title, body, and summaries or summary; or a folder of .story files"
    parser.add_argument("--train", type=Path, required=True, metavar="FILE", help=rows)
    parser.add_argument("--valid", type=Path, required=True, metavar="FILE", help="held-out rows")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder")
    parser.add_argument(
        "--objective",
        choices=[objective.value for objective in Objective],
        help="mrt and golc begin with mle (default: golc; for pg and pg-coverage, mle)",
    )
    parser.add_argument(
        "--init",
        metavar="DIR|starter|hf:NAME",
        help="continue from this model, then compare with it",
    )
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        help="sizes and steps (default: starter; with --init, retrain or lora)",
    )
    arguments.add_language(parser, "ja; with --init, that model's; for .story files, en")
    parser.add_argument(
        "--limit", type=arguments.limit, metavar="N", help="learn only the summaries for this limit"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    arguments.add_verifier(parser, "add the verifier's verdict to the cost and to the comparison")


def run(options: Namespace) -> int:
    if options.init and kind_named(options.init) == SERVED:
        raise InputError(f"{options.init}: a model on a server cannot be trained.")
    _require_summaries(options.train)
    language = arguments.language_of(options, options.train)
    if options.init and kind_named(options.init) and not options.language:
        language = main_language([article_in(row) for row in read_corpus(options.train)])
    parent = None if options.init is None else find_model(options.init, language)
    name = _preset_name(options.preset, parent)
    language = parent.language if parent else language
    if options.language not in (None, language):
        raise InputError(f"--init names a model for {language}, and not for {options.language}.")
    training, validation = (
        read_examples(path, language, options.limit) for path in (options.train, options.valid)
    )
    for examples, path in ((training, options.train), (validation, options.valid)):
        arguments.check_language(language, [example.article for example in examples], path)
    _warn_of_leaks(training, validation)

    if arguments.wants_verifier(options) and language != Language.JAPANESE:
        raise InputError("The verifier reads only Japanese, so --verify cannot be used here.")
    verifier = arguments.verifier_of(options)

    def as_asked(preset: Settings) -> Settings:
        objective = Objective(options.objective or preset.objective)
        return replace(
            for_language(preset, language),
            objective=objective,
            seed=options.seed % 2**63,
            faithfulness=FAITHFULNESS_WEIGHT if verifier else 0,
        )

    from summarizer.training.checkpoint import UnusableFolderError

    try:
        files = _train(training, validation, options.out, as_asked(PRESETS[name]), parent, verifier)
    except UnusableFolderError:
        if name not in LEGACY_PRESETS:
            raise
        files = _train(
            training, validation, options.out, as_asked(LEGACY_PRESETS[name]), parent, verifier
        )
    print(f"The finished model is in {options.out}.", file=sys.stderr)
    if parent:
        _compare(parent, files, options.valid, verifier)
    return 0


def _require_summaries(path: Path) -> None:
    """Refuse a file of plain articles before any download, and say how to train on it."""
    for row in islice(read_corpus(path), 1):
        if row.fields.get("title") and not row.fields.keys() & {"summary", "summaries"}:
            raise row.error(
                'there is neither "summaries" nor "summary". '
                'To learn to write the titles, rename "title" to "summary".'
            )


def _warn_of_leaks(training: list[Example], validation: list[Example]) -> None:
    trained = set(fingerprints(example.article.body for example in training))
    if shared := len(trained.intersection(fingerprints(e.article.body for e in validation))):
        print(f"warning: {shared} articles are in both --train and --valid.", file=sys.stderr)
    copies = sum(all(r.text == e.article.title.strip() for r in e.references) for e in training)
    if 2 * copies > len(training):
        print(
            f"warning: in {copies} rows the summary is the title, so the model will learn to copy "
            'it. Leave out "title".',
            file=sys.stderr,
        )


def _preset_name(asked: str | None, parent: ModelFiles | None) -> str:
    if asked == "lora" and not (parent and parent.kind == PRETRAINED):
        raise InputError("--preset lora is for a Hugging Face model. Name one with --init hf:NAME.")
    if parent is None:
        if asked == "retrain":
            raise InputError("--preset retrain continues from a model. Name one with --init.")
        return asked or "starter"
    if parent.kind == PRETRAINED and asked not in (None, "lora", "tiny"):
        raise InputError("A Hugging Face model takes the preset lora or tiny.")
    return asked or retraining_preset_name(parent)


def _train(
    training: list[Example],
    validation: list[Example],
    out: Path,
    settings: Settings,
    parent: ModelFiles | None,
    verifier: Assessor | None,
) -> ModelFiles:
    from summarizer.training.loop import Report
    from summarizer.training.run import train

    bar: tqdm[NoReturn] | None = None

    def show(report: Report) -> None:
        nonlocal bar
        if bar is None:
            if report.done > 1:
                print(f"Resuming after step {report.done - 1}.", file=sys.stderr)
            bar = tqdm(total=report.total, initial=report.done - 1, unit=" steps", mininterval=1)
        bar.set_description(report.stage.upper(), refresh=False)
        bar.set_postfix(loss=report.loss, valid=report.valid_loss or "-", refresh=False)
        bar.update()

    try:
        return train(training, validation, out, settings, show, parent, verifier=verifier)
    except KeyboardInterrupt:
        print("\nRepeat the command to resume.", file=sys.stderr)
        raise
    finally:
        if bar is not None:
            bar.close()


def _compare(
    parent: ModelFiles, candidate: ModelFiles, valid: Path, verifier: Assessor | None
) -> None:
    from summarizer.evaluation.cases import cases_in
    from summarizer.evaluation.gate import MAX_ARTICLES, judge
    from summarizer.training.attempts import evaluate, with_verdicts

    vocabulary = candidate.description.get("vocabulary", {})
    for form, key, spelling, place in vocabulary.get("house_words", []):
        print(f"House word ({form}, {place}): 「{key}」 → 「{spelling}」")
    if candidate.description["scores"].get("kept_parents_weights"):
        print("Training gained nothing clear beyond them, so the parent's weights were kept.")
    rows = islice((row for row in read_corpus(valid) if any(article_in(row))), MAX_ARTICLES)
    cases = [case for row in rows for case in cases_in(row, parent.language)]
    print(f"Comparing it with its parent on {len(cases)} summaries.", file=sys.stderr)
    with tqdm(total=2 * len(cases), unit=" drafts", mininterval=1) as bar:
        attempts = evaluate([parent, candidate], cases, lambda *_: bar.update())
    current, new = with_verdicts(verifier, cases, attempts) if verifier else attempts
    verdict = judge(cases, current, new)
    for name, (before, after, low, high) in verdict.scores.items():
        print(f"{name}: {before:.1f} → {after:.1f} (change, 95%: {low:+.1f} to {high:+.1f})")
    for objection, (before, after) in verdict.faults.items():
        print(f"{objection.name.lower()}: {before} → {after}")
    refusal = f"The gate refuses it: {'; '.join(verdict.objections)}."
    print(refusal if verdict.objections else "The gate passes it.")
