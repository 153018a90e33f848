"""A scripted server on loopback that speaks OpenAI's chat API. Use the fixture `model_server`."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from summarizer.models.served import ServerSettings
from summarizer.text.language import Language

HANG, TRICKLE, HANG_UP = object(), object(), object()
"""Replies: nothing at all; spaces without end; and a connection that closes in mid-answer."""


@dataclass
class Raw:
    """A reply of any status and body."""

    status: int = 200
    body: str = '{"error": {"message": "no"}}'
    headers: dict = field(default_factory=dict)


def choice(content, finish_reason="stop", **message):
    message = {"role": "assistant", "content": content, **message}
    return {"index": 0, "finish_reason": finish_reason, "message": message}


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.requests, self.keys = [], []
        """The JSON body of each request so far, and its bearer token."""
        self.stopped, self._lock = threading.Event(), threading.Lock()
        self.script("")
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def script(self, *replies):
        """Answer with these in turn, and with the last from then on.

        A reply is a text or a `choice`, given `n` times; a list of them, given as it is; a `Raw`;
        one of the constants above; or a function from the request's body to a reply.
        """
        self._replies = list(replies)

    def files(self, language=Language.JAPANESE, **settings):
        return ServerSettings("scripted", self.url, language, **settings).to_files()

    def reply_to(self, request, key):
        with self._lock:
            self.requests.append(request)
            self.keys.append(key)
            reply = self._replies.pop(0) if len(self._replies) > 1 else self._replies[0]
        reply = reply(request) if callable(reply) else reply
        if isinstance(reply, str | dict):
            reply = [reply] * request.get("n", 1)
        if isinstance(reply, list):
            choices = [choice(each) if isinstance(each, str) else each for each in reply]
            return Raw(200, json.dumps({"object": "chat.completion", "choices": choices}))
        return reply

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.reply_to(request, self.headers["Authorization"].removeprefix("Bearer "))
        with suppress(ConnectionError):
            if reply is HANG:
                self.server.stopped.wait()
            elif reply is TRICKLE:
                self._begin(200, {})
                while not self.server.stopped.wait(0.02):
                    self.wfile.write(b" ")
            elif reply is HANG_UP:
                self._begin(200, {"Content-Length": "100"})
            else:
                self._begin(reply.status, reply.headers)
                self.wfile.write(reply.body.encode())

    def _begin(self, status, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *arguments):
        pass
