"""`python -m summarizer draft | check | train | train-verifier | evaluate | compare | count`."""

import argparse
import io
import sys
from collections.abc import Sequence

from summarizer.commands import (
    check,
    compare,
    count,
    draft,
    evaluate,
    failures,
    train,
    train_verifier,
)
from summarizer.errors import InputError


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m summarizer",
        description="Length-limited summaries of news.",
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (draft, check, train, train_verifier, evaluate, compare, count):
        name, summary = command.__name__.rpartition(".")[2].replace("_", "-"), command.__doc__
        subparser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        status = int(options.run(options))
        sys.stdout.flush()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except (OSError, KeyboardInterrupt) as error:
        return failures.report(error)
    return status


if __name__ == "__main__":
    sys.exit(main())
