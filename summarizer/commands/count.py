"""Print the length of a text."""

from argparse import ArgumentParser, Namespace

from summarizer.commands import arguments
from summarizer.text.counting import Rule, count


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_rule(parser)
    parser.add_argument("text", metavar="TEXT")


def run(options: Namespace) -> int:
    print(count(options.text, Rule(options.rule)))
    return 0
