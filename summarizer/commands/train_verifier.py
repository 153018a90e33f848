"""Train a verifier's adapter on judged texts. The same command resumes after an interruption."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from summarizer.commands import arguments
from summarizer.errors import InputError
from summarizer.verifier.adapter import SHIPPED, read_adapter
from summarizer.verifier.base import XLM_R, base_folder
from summarizer.verifier.judged import read_judged, require_both_kinds


def add_arguments(parser: ArgumentParser) -> None:
    for name, rows in (
        ("--articles", "id, title, body, and any summaries"),
        ("--train", "id, text, verdict, and perhaps the words `at` fault"),
        ("--valid", "the same, for other articles"),
    ):
        parser.add_argument(name, type=Path, nargs="+", required=True, metavar="FILE", help=rows)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the adapter's folder"
    )
    parser.add_argument("--init", metavar="DIR|shipped", help="continue from this adapter")
    parser.add_argument("--epochs", type=arguments.limit, default=1, metavar="N", help="default: 1")
    parser.add_argument(
        "--frozen-layers",
        type=int,
        choices=range(13),
        metavar="N",
        help="leave the lowest N as they are (default: 4 with --init, and otherwise 0)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    arguments.add_verifier_base(parser)


def run(options: Namespace) -> int:
    parent = None
    if options.init is not None:
        parent = read_adapter(SHIPPED if options.init == "shipped" else Path(options.init))
    training, validation = (
        read_judged(options.articles, own) for own in (options.train, options.valid)
    )
    if shared := {one.article for one in training} & {one.article for one in validation}:
        opening = min(shared).text.strip()[:20]
        raise InputError(f"An article has verdicts in both --train and --valid: {opening!r}…")
    require_both_kinds(validation)

    from summarizer.verifier.training import VerifierReport, VerifierSettings, train_verifier

    frozen = options.frozen_layers
    if frozen is None:
        frozen = VerifierSettings.frozen_layers if parent else 0
    settings = VerifierSettings(
        epochs=options.epochs, frozen_layers=frozen, seed=options.seed % 2**32
    )
    base = parent.manifest.base if parent else XLM_R
    folder = base_folder(base, options.verifier_base)
    with tqdm(desc="Training", unit=" steps", delay=1, mininterval=1) as bar:

        def show(report: VerifierReport) -> None:
            bar.total = report.total
            bar.set_postfix(loss=report.loss, refresh=False)
            bar.update(report.done - bar.n)
            if report.scores:
                scores = ", ".join(f"{name} {value:.3f}" for name, value in report.scores.items())
                bar.write(f"After step {report.done}: {scores}", file=sys.stderr)

        train_verifier(
            training,
            validation,
            options.out,
            settings,
            base=base,
            base_folder=folder,
            parent=parent,
            report=show,
        )
    print(f"The adapter with the lowest validation loss is in {options.out}.", file=sys.stderr)
    return 0
