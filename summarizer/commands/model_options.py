"""The options that say which model drafts, and where its server is."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from summarizer.api import main_language
from summarizer.commands import arguments
from summarizer.corpus import Article
from summarizer.errors import InputError
from summarizer.models.folder import PRETRAINED, SERVED, ModelFiles
from summarizer.models.names import find_model, kind_named
from summarizer.models.served import ServerSettings
from summarizer.text.language import Language

NAMES = "a model folder, starter, hf:NAME or openai:MODEL"


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_language(parser, "that of most of the articles; a folder has its own")
    parser.add_argument(
        "--base-url", metavar="URL", help="the server of openai:MODEL (default: $OPENAI_BASE_URL)"
    )
    parser.add_argument(
        "--timeout",
        type=int,
        metavar="SECONDS",
        help=f"for each of the server's answers (default: {ServerSettings.timeout})",
    )
    parser.add_argument(
        "--concurrency",
        type=int,
        metavar="N",
        help=f"requests to the server at a time (default: {ServerSettings.concurrency})",
    )


def language_of(options: Namespace, articles: Sequence[Article]) -> Language:
    return Language(options.language) if options.language else main_language(articles)


def find_models(names: Sequence[str], language: Language, options: Namespace) -> list[ModelFiles]:
    """Return each model's files. Those that need a download come last, after every check."""
    given = {"timeout": options.timeout, "concurrency": options.concurrency}
    settings = {name: value for name, value in given.items() if value is not None}
    found = {
        name: find_model(name, language, options.base_url, **settings)
        for name in names
        if kind_named(name) != PRETRAINED
    }
    if (options.base_url or settings) and all(files.kind != SERVED for files in found.values()):
        raise InputError("--base-url, --timeout and --concurrency need --model openai:MODEL.")
    for name, files in found.items():
        if options.language not in (None, files.language):
            raise InputError(f"{name}: the model is for {files.language}, and not for {language}.")
    return [found.get(name) or find_model(name, language) for name in names]
