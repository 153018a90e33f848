import os
import re
import shutil
import threading
from contextlib import contextmanager

import pytest
from django.core.signals import request_finished, request_started
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import start_editing
from tests.servers import wait_for

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@contextmanager
def requests_in_progress():
    threads = set()

    def started(**_):
        threads.add(threading.get_ident())

    def finished(**_):
        threads.discard(threading.get_ident())

    request_started.connect(started)  # Weakly, so they go when this ends.
    request_finished.connect(finished)
    yield threads


@contextmanager
def without_faults(context):
    """Fails on an uncaught error, and on anything that the Content-Security-Policy blocks."""
    faults = []

    def note(message):
        if re.search("Content.Security.Policy", message.text):
            faults.append(f"{message.location['url']}: {message.text}")

    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", note)
    yield
    assert faults == []


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, locale="en-US")
    with without_faults(context), requests_in_progress() as requests:
        yield context.new_page()
        # A closing page saves once more, which would race with emptying the database.
        context.set_offline(True)
        context.close()
        wait_for(lambda: not requests)


@pytest.fixture
def visit(live_server, page):
    """Opens a page as this person, without the sign-in form."""

    def go(user, address="/"):
        client = Client()
        client.force_login(user)
        session = client.cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.goto(live_server.url + address)

    return go


@pytest.fixture
def open_desk(visit, editor, add_article, page):
    def start(**article):
        revision = add_article(**article)
        visit(editor)
        start_editing(page)
        return revision

    return start
