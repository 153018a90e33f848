"""Train a model. The same command resumes after an interruption."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from summarizer.corpus import read_examples
from summarizer.training.settings import PRESETS, Objective


def add_arguments(parser: ArgumentParser) -> None:
    rows = "JSON lines: title, body, and summaries or summary"
    parser.add_argument("--train", type=Path, required=True, metavar="FILE", help=rows)
    parser.add_argument("--valid", type=Path, required=True, metavar="FILE", help="held-out rows")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the model folder")
    parser.add_argument(
        "--objective",
        choices=[objective.value for objective in Objective],
        default=Objective.GOLC,
        help="mrt and golc begin with mle (default: golc)",
    )
    parser.add_argument(
        "--preset", choices=PRESETS, default="starter", help="sizes and steps (default: starter)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def run(options: Namespace) -> int:
    training, validation = read_examples(options.train), read_examples(options.valid)
    settings = replace(
        PRESETS[options.preset], objective=Objective(options.objective), seed=options.seed % 2**63
    )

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
        train(training, validation, options.out, settings, show)
    except KeyboardInterrupt:
        print("\nRepeat the command to resume.", file=sys.stderr)
        raise
    finally:
        if bar is not None:
            bar.close()
    print(f"The finished model is in {options.out}.", file=sys.stderr)
    return 0
