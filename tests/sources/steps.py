"""A feed's server on loopback, and a worker that works when it is told to."""

import json
import re
import threading
from contextlib import closing, contextmanager, suppress
from html import unescape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from editorapp.articles.models import Article
from editorapp.jobs.recovery import recover_jobs
from editorapp.sources.models import Upload
from editorapp.sources.subscriptions import poll_due
from editorapp.workers import tasks
from tests.stories import HOTEL, MAYOR, WATER, entry

HELD = (
    entry(WATER, guid="w", status="ボツ"),
    entry(MAYOR, guid="m", status="法務確認"),
    entry(HOTEL | {"title": "【解禁：2099年1月31日午前5時】新ホテル"}, guid="h"),
    entry({"body": "きのうの天気。"}, guid="e", expires="2020-01-01"),
)
HELD_REPORTS = ('"法務確認" is unknown', '"h" takes its embargo', '"e" has expired')


def held_back():
    return [article.key for article in Article.objects.order_by("key") if article.is_held_back]


def lines(*keys, body="汐見市で地震があった。"):
    rows = [{"id": str(key), "title": f"見出し{key}", "body": body} for key in keys]
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


def send(client, **files):
    """Uploads the files, and returns the newest upload."""
    chosen = [SimpleUploadedFile(f"{name}.jsonl", data) for name, data in files.items()]
    assert client.post("/import/", {"files": chosen}).status_code == 302
    return Upload.objects.latest("pk")


def text_of(response):
    return unescape(" ".join(re.sub("<.*?>", " ", response.text).split()))


def work():
    """Does all that the import worker would, after a tick."""
    recover_jobs()
    poll_due()
    for task in (tasks.preview_uploads, tasks.store_uploads, tasks.poll):
        task()


def polling_in_a_thread():
    def poll():
        with closing(connection):
            tasks.poll()

    thread = threading.Thread(target=poll)
    thread.start()
    return thread


def answer(body=b"", status=200, **headers):
    def respond(request):
        request.send_response(status)
        for name, value in ({"Content_Length": len(body)} | headers).items():
            request.send_header(name.replace("_", "-"), str(value))
        request.end_headers()
        request.wfile.write(body)

    return respond


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        with suppress(OSError):  # Tanzaku hangs up on a feed that is over a limit.
            self.server.routes[self.path.partition("?")[0]](self)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    """Its `routes` answer by path, and it keeps its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.routes, server.requests, server.closing = {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
