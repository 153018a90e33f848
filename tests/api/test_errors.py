"""Whatever goes wrong has one shape, which the caller in conftest.py checks."""

import pytest
from django.db import OperationalError
from django.test import Client

from editorapp.api import limits
from editorapp.api.limits import TokenRateThrottle
from editorapp.api.pagination import encode_cursor
from tests.api.conftest import refusal


@pytest.mark.parametrize(
    "address",
    [
        *("/api/", "/api/v2/articles/", "nothing/", "slots", "articles/none/", "articles/a%00b/"),
        *("articles/%ED%A0%80/", f"articles/{'a' * 5000}/", "revisions/?article=none"),
        *(f"jobs/{'9' * 18}/", f"jobs/{'9' * 30}/", "studies/1/", "exports/studies/1.zip"),
    ],
    ids=lambda address: address[:30],
)
def test_an_unknown_address_or_id_is_not_found(admin, address):
    assert refusal(admin.get(address)) == (404, "not_found")


def test_a_stranger_is_never_sent_to_sign_in_nor_asked_for_a_csrf_token(cms):
    cms.client = Client(enforce_csrf_checks=True)
    assert refusal(cms.post("/api/nothing")) == (404, "not_found")
    assert refusal(cms.post("openapi.json")) == (405, "method_not_allowed")
    assert refusal(cms.post("articles/", {})) == (401, "unauthenticated")


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ("articles/?size=0", "size"),
        (f"articles/?size={'9' * 2000}", "size"),
        ("articles/?size=1&size=2", "size"),
        ("articles/?page=2", "page"),
        ("articles/?q=%00", "q"),
        ("articles/?cursor=%E3%81%82", "cursor"),
        (f"articles/?cursor={encode_cursor(1, 2)}", "cursor"),
        (f"summaries/?cursor={encode_cursor(2**63 - 1, 1)}", "cursor"),
        ("summaries/?since=2026-04-12T09:00:00+09:00", "since"),
        ("summaries/?slot=%00", "slot"),
        ("revisions/", "article"),
        ("jobs/1/?format=api", "format"),
        ("exports/edits.csv?first=2026-02-30", "first"),
        ("exports/edits.csv?first=2026-02-02&last=2026-02-01", "last"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_parameter_is_named(admin, address, field):
    response = admin.get(address)
    assert (*refusal(response), *response.json()["fields"]) == (400, "invalid", field)


@pytest.mark.parametrize(
    "body",
    [
        *(b"{", b"{}\xe3", b"\xff", '{"body": "地震"}'.encode("cp932"), b'{"version": NaN}'),
        *(b"[" * 100_000, b"[" * 9 + b"]" * 9, b'{"version": %s}' % (b"9" * 5000)),
    ],
    ids=lambda body: repr(body[:16]),
)
def test_a_body_that_cannot_be_read_is_malformed(cms, body):
    assert refusal(cms.call("post", "articles/", body)) == (400, "malformed")


def test_an_empty_body_is_not_taken_for_an_empty_object(cms):
    response = cms.client.post(
        "/api/v1/articles/", b"", "text/plain", CONTENT_TYPE="application/json"
    )
    assert refusal(response) == (400, "malformed")


@pytest.mark.parametrize("body", [b"null", b"3", b'"text"', b'{"body": "a", "version": 1e999}'])
def test_json_of_another_shape_is_invalid(cms, body):
    assert refusal(cms.call("post", "articles/", body)) == (400, "invalid")


def test_a_body_over_the_limit_is_refused_and_one_at_it_is_taken(cms, monkeypatch):
    body = b'{"body": "A fire."}'.ljust(limits.MAX_JSON_BYTES)
    assert cms.call("post", "articles/", body).status_code == 200
    assert refusal(cms.call("post", "articles/", body + b" ")) == (413, "too_large")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    assert refusal(cms.call("post", "imports/", b"x" * 11)) == (413, "too_large")


def test_other_methods_and_media_types_are_refused(cms):
    for method in ("put", "delete", "options", "post"):
        response = cms.call(method, "slots/")
        assert (*refusal(response), response["Allow"]) == (405, "method_not_allowed", "GET, HEAD")
    for accept in ("application/xml", "a/b; c*=none''%ff"):
        assert refusal(cms.get("slots/", accept=accept)) == (406, "not_acceptable")
    assert cms.get("exports/edits.csv", accept="text/csv").status_code == 200
    assert refusal(cms.call("post", "articles/", "{}", "text/plain"))[0] == 415


def test_the_token_is_checked_first_then_the_method_the_role_and_the_media_type(caller):
    editor = caller("editor")
    assert editor.get("jobs/", accept="text/xml", authorization="").status_code == 401
    assert editor.call("delete", "jobs/", accept="text/xml").status_code == 405
    assert editor.get("jobs/", accept="text/xml").status_code == 403


def test_a_forbidden_call_counts_in_the_rate(cms, monkeypatch):
    monkeypatch.setattr(TokenRateThrottle, "rate", "1/minute")
    assert [cms.get("jobs/").status_code for _ in range(2)] == [403, 429]


def test_too_many_parameters_are_refused(cms):
    assert refusal(cms.get(f"slots/?{'a&' * 2000}")) == (400, "malformed")


def test_messages_are_in_english_whatever_the_caller_prefers(cms):
    assert cms.get("revisions/", accept_language="ja").json()["detail"].isascii()


def test_a_token_over_its_rate_is_told_when_to_return_and_others_go_on(cms, admin, monkeypatch):
    monkeypatch.setattr(TokenRateThrottle, "rate", "2/minute")
    monkeypatch.setattr(TokenRateThrottle, "timer", lambda _: 100)
    assert [cms.get("slots/").status_code for _ in range(2)] == [200, 200]
    response = cms.get("slots/")
    assert (*refusal(response), response["Retry-After"]) == (429, "throttled", "60")
    assert admin.get("slots/").status_code == 200
    monkeypatch.setattr(TokenRateThrottle, "timer", lambda _: 160)
    assert cms.get("slots/").status_code == 200


@pytest.mark.parametrize(
    ("error", "expected"),
    [(OperationalError, (503, "unavailable")), (KeyError, (500, "server_error"))],
)
def test_a_fault_is_logged_and_its_cause_not_told(cms, monkeypatch, caplog, error, expected):
    def fail(*_):
        raise error("a secret")

    monkeypatch.setattr("editorapp.api.tokens.BearerAuthentication.authenticate", fail)
    response = cms.get("slots/")
    assert refusal(response) == expected
    assert b"secret" not in response.content
    assert "a secret" in caplog.text
