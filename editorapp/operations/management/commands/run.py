import errno
import gc
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError
from waitress.server import create_server

from editorapp.articles.files import SAMPLES, describe, read_articles
from editorapp.articles.intake import receive
from editorapp.articles.models import Article
from editorapp.drafting.models import DRAFT_QUEUE, HELP_QUEUE
from editorapp.operations.accounts import FIRST_ADMIN, create_first_admin
from editorapp.operations.supervisor import EmbeddedWorker
from summarizer.errors import InputError
from summarizer.models.folder import STARTER, read_folder

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Set up the database, then run the server and its workers until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N")
        parser.add_argument("--articles", type=Path, metavar="FILE", help="import these first")

    def handle(self, *args: Any, port: int, articles: Path | None, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, _interrupt)
        with suppress(KeyboardInterrupt), _listen(port) as listener:
            self._prepare(articles)
            server = create_server(get_wsgi_application(), sockets=[listener], threads=8)
            import_module("editorapp.celery")  # Or the first request for help would wait for it.
            gc.freeze()  # Or collections would stall requests to look through all of Django.
            stopping = threading.Event()
            with EmbeddedWorker(HELP_QUEUE, stopping), EmbeddedWorker(DRAFT_QUEUE, stopping):
                self._greet(listener.getsockname()[1], create_first_admin())
                server.run()
        self.stderr.write("Stopped.", style_func=str)

    def _prepare(self, path: Path | None) -> None:
        try:
            read_folder(STARTER).verify()  # Or the worker would fail and restart without end.
            articles = read_articles(path or SAMPLES)
            call_command("migrate", verbosity=0)
        except InputError as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        except DatabaseError as error:
            raise CommandError(f"{settings.DATABASES['default']['NAME']}: {error}.") from error
        if path:
            self.stdout.write(describe(path, receive(articles)))
        elif not Article.objects.exists():
            receive(articles)
            self.stdout.write(f"Added {len(articles)} fictional sample articles.")

    def _greet(self, port: int, password: str | None) -> None:
        lines = ["", f"Tanzaku is running at http://{HOST}:{port}/", ""]
        if password:
            lines += [f"  Username: {FIRST_ADMIN}", f"  Password: {password}", ""]
            lines += ["The password is shown only this once."]
        else:
            lines += ["Sign in with your account."]
        lines += [
            f"To set a new password: {sys.executable} {sys.argv[0]} changepassword {FIRST_ADMIN}",
            f"The data is in {settings.TANZAKU_HOME}. Ctrl-C stops everything.",
        ]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def _interrupt(*_: object) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, lambda *_: None)  # A second signal must not break off the clean-up.
    raise KeyboardInterrupt


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise CommandError(f"{port} is not a port. Give a number up to 65535.")
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        is_busy = error.errno == errno.EADDRINUSE
        problem = "is already in use" if is_busy else f"cannot be used ({error.strerror})"
        raise CommandError(
            f"Port {port} {problem}. Choose another, as in `make run PORT={port % 65535 + 1}`."
        ) from error
