"""An editor without a browser: the requests that the desk's script would send, timed."""

import json
import re
import secrets
import time
import uuid
from collections import defaultdict
from http import HTTPStatus
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

_STATE = re.compile(r'<script id="state" type="application/json">(.*?)</script>', re.DOTALL)
_KEYS_PER_SAVE = 6


class Editor:
    def __init__(self, url: str, name: str, session: str) -> None:
        self.name = name
        self.times: dict[str, list[float]] = defaultdict(list)
        self.submitted: dict[int, str] = {}
        """By edit, the text that the server said it had taken."""
        self._connection = HTTPConnection(urlsplit(url).netloc, timeout=60)
        self._cookies = {"sessionid": session, "csrftoken": secrets.token_hex(16)}
        self._steps = ["open"]
        self._news_version = ""

    def act(self) -> None:
        """Takes the next step. Anything but success raises an error."""
        step = self._steps.pop(0)
        started = time.perf_counter()
        getattr(self, f"_{step}")()
        self.times[step].append((time.perf_counter() - started) * 1000)
        self._ask_for_news()
        if step == "save":
            started = time.perf_counter()
            self._check()
            self.times["check"].append((time.perf_counter() - started) * 1000)

    def _ask_for_news(self) -> None:
        """As every open page does, each two seconds."""
        started = time.perf_counter()
        self._connection.request(
            "GET",
            f"/desk/news/?version={self._news_version}",
            headers={"Cookie": f"sessionid={self._cookies['sessionid']}"},
        )
        response = self._connection.getresponse()
        body = response.read()
        if response.status != HTTPStatus.NO_CONTENT:
            self._news_version = json.loads(body)["version"]
        self.times["news"].append((time.perf_counter() - started) * 1000)

    def _open(self) -> None:
        """From the queue's page: a claim, a redirect and the whole desk."""
        address = self._request("POST", "/desk/next/", expected=302)
        self._begin(address, self._request("GET", address))

    def _save(self) -> None:
        for edit in self._texts:
            self._texts[edit] = f"{self.name}の{edit}番、{self._sequence}"
        stamp = f"{self._page}:{self._sequence + 1}"
        changes = [
            {"edit": e, "text": t, "stamp": stamp, "seen": ""} for e, t in self._texts.items()
        ]
        self._send("save", "editing", ["input"] * _KEYS_PER_SAVE, changes=changes)

    def _check(self) -> None:
        """The warnings for what has just been typed."""
        asked = {"revision": self._revision, "texts": self._rows()[:1]}
        self._request("POST", f"{self._address}check/", asked)

    def _submit(self) -> None:
        answer = self._send("submit", "closed", ["change"], texts=self._rows())
        if answer["state"] != "rating":
            raise RuntimeError(f"Not submitted: {answer}")
        self.submitted |= self._texts

    def _next(self) -> None:
        """As at the desk: the ratings go out, and the next article comes back."""
        names = ("final_readability", "final_informativeness")
        ratings = [{"edit": e, "name": name, "score": 4} for e in self._texts for name in names]
        answer = self._send("rate", "rating", ["change", "key"], ratings=ratings)
        self._begin(answer["next"], answer["html"])

    def _begin(self, address: str, html: str) -> None:
        if not (found := _STATE.search(html)):
            raise RuntimeError("No article came.")
        state = json.loads(found[1])
        self._address, self._revision = address, state["revision"]
        self._texts = {int(edit): row["text"] for edit, row in state["edits"].items()}
        self._page, self._sequence, self._opened = str(uuid.uuid4()), 0, time.monotonic()
        self._steps = ["save", "save", "submit", "next"]

    def _rows(self) -> list[dict[str, Any]]:
        return [{"edit": edit, "text": text} for edit, text in self._texts.items()]

    def _send(self, call: str, phase: str, actions: list[str], **more: Any) -> Any:
        age, edits, events = (time.monotonic() - self._opened) * 1000, list(self._texts), []
        for number, action in enumerate(actions):
            self._sequence += 1
            when = {"sequence": self._sequence, "milliseconds": age + number / 100}
            edit = edits[number * len(edits) // len(actions)]
            events.append(when | {"edit": edit, "phase": phase, "action": action, "inserted": 1})
        report = {"page": self._page, "age": age, "revision": self._revision, "events": events}
        answer = json.loads(self._request("POST", f"{self._address}{call}/", report | more))
        if answer.get("conflicts"):
            raise RuntimeError(f"Not saved: {answer}")
        return answer

    def _request(self, method: str, address: str, body: Any = None, expected: int = 200) -> str:
        """The answer's text, or where it redirects to."""
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self._cookies.items()),
            "X-CSRFToken": self._cookies["csrftoken"],
            "Content-Type": "application/json",
        }
        self._connection.request(method, address, body and json.dumps(body).encode(), headers)
        response = self._connection.getresponse()
        text = response.read().decode()
        if response.status != expected:
            raise RuntimeError(f"{method} {address}: {response.status} {text[:200]}")
        for cookie in response.headers.get_all("Set-Cookie", []):
            name, _, value = cookie.partition(";")[0].partition("=")
            self._cookies[name] = value
        return response.headers.get("Location", text)
