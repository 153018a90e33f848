"""Arguments and output that several commands share."""

import os
import sys
import unicodedata
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from summarizer.corpus import MAX_SUMMARY_LENGTH, Article, is_stories
from summarizer.text.counting import Rule
from summarizer.text.language import Language
from summarizer.verifier.adapter import SHIPPED
from summarizer.verifier.verdicts import Assessor


def limit(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= MAX_SUMMARY_LENGTH:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {MAX_SUMMARY_LENGTH}")
    return int(text)


def limit_or_half(text: str) -> float:
    """Parse a limit that may end in .5. The command checks that its rule allows one."""
    whole, _, fraction = text.partition(".")
    if fraction not in ("0", "5"):
        return limit(text)
    return limit(whole) + 0.5 if fraction == "5" else limit(whole)


def line(text: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in text):
        raise ArgumentTypeError(f"{text!r} is not one line of UTF-8 text")
    return text


def word(text: str) -> str:
    if not line(text).strip():
        raise ArgumentTypeError("the word is empty")
    return text.strip()


def share(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number from 0 to 1")


def add_language(parser: ArgumentParser, default: str) -> None:
    codes = [language.value for language in Language]
    parser.add_argument("--language", choices=codes, help=f"default: {default}")


def language_of(options: Namespace, corpus: Path) -> Language:
    return Language(options.language or ("en" if is_stories(corpus) else "ja"))


def check_language(language: Language, articles: Sequence[Article], path: Path) -> None:
    """Warn if the articles look like the other language, which would give nonsense silently."""
    others = sum(Language.of(article.text) != language for article in articles)
    if others > 0.9 * len(articles):
        [other] = set(Language) - {language}
        print(
            f"warning: {path} looks {other.name.title()}. Is --language {other} missing?",
            file=sys.stderr,
        )


def add_rule(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rule",
        choices=[rule.value for rule in Rule],
        default=Rule.CHARACTERS,
        help="how to count (default: characters)",
    )


def add_verifier(parser: ArgumentParser, effect: str) -> None:
    parser.add_argument(
        "--verify", action="store_true", help=f"{effect}; downloads 1.1 GB the first time"
    )
    parser.add_argument(
        "--verifier", type=Path, metavar="DIR", help="--verify, with an adapter of your own"
    )
    add_verifier_base(parser)


def add_verifier_base(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--verifier-base",
        type=Path,
        default=os.environ.get("TANZAKU_VERIFIER_BASE") or None,
        metavar="DIR",
        help="XLM-R's files, for a verifier that is in use (default: $TANZAKU_VERIFIER_BASE)",
    )


def wants_verifier(options: Namespace) -> bool:
    return bool(options.verify or options.verifier)


def verifier_of(options: Namespace) -> Assessor | None:
    if not wants_verifier(options):
        return None
    from summarizer.verifier.verifier import Verifier

    return Verifier.load(options.verifier or SHIPPED, options.verifier_base)


def print_result(line: str) -> None:
    if sys.stdout.isatty():
        tqdm.write(line)  # Keeps the bar below the results.
    else:
        print(line, flush=True)
