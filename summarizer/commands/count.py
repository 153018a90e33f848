"""Print the length of a text."""

from argparse import ArgumentParser, Namespace

from summarizer.text.counting import Rule, count


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rule", choices=[rule.value for rule in Rule], default=Rule.CHARACTERS)
    parser.add_argument("text", metavar="TEXT")


def run(options: Namespace) -> int:
    print(count(options.text, Rule(options.rule)))
    return 0
