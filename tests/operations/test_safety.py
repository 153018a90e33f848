"""Unsafe settings, the headers, and the limit on a request's body."""

from urllib.parse import urlencode

import pytest
from django.conf import settings as real
from django.core.exceptions import ImproperlyConfigured

from editorapp.articles.incoming import MAX_BODY_LENGTH
from editorapp.articles.models import Revision
from editorapp.operations.safety import refuse_unsafe_settings

NEWSROOM = {
    "TANZAKU_URL": "https://desk.localhost",
    "DATABASE_URL": "postgresql://tanzaku@%2Fno-such-folder/tanzaku",
    "REDIS_URL": "redis+socket:///no-such-folder/redis.sock",
}
FORM = "application/x-www-form-urlencoded"


def test_djangos_deployment_check_is_clean_for_a_newsroom(installation):
    installation.env |= NEWSROOM
    del installation.env["DJANGO_ALLOW_ASYNC_UNSAFE"]  # The tests' own.
    result = installation.manage("check", "--deploy", "--fail-level", "WARNING")
    assert (result.returncode, result.stderr) == (0, "")
    assert "no issues (2 silenced)" in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("command", ["run", "serve", "work", "beat"])
def test_nothing_starts_with_an_unsafe_setting(installation, tmp_path, command):
    (tmp_path / "unsafe.py").write_text("from editorapp.settings import *\nDEBUG = True")
    result = installation.manage(command, "--pythonpath", tmp_path, "--settings", "unsafe")
    assert result.returncode == 1
    assert result.stderr.startswith(
        "error: These settings are unsafe:\n  You should not have DEBUG"
    )
    assert not (installation.home / "tanzaku.sqlite3").exists()


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("DEBUG", True, "DEBUG"),
        ("SECRET_KEY", "hunter2", "too easy to guess. Delete .*secret-key"),
        ("ALLOWED_HOSTS", ["*"], "any host"),
        ("SESSION_COOKIE_HTTPONLY", False, "SESSION_COOKIE_HTTPONLY"),
        ("TANZAKU_URL", "https://desk.localhost", "SESSION_COOKIE_SECURE"),
        ("MIDDLEWARE", real.MIDDLEWARE[1:], "lacks .*protective_headers"),
        ("MIDDLEWARE", [m for m in real.MIDDLEWARE if "Login" not in m], "lacks .*LoginRequired"),
    ],
)
def test_an_unsafe_setting_is_named(settings, name, value, fault):
    refuse_unsafe_settings()
    setattr(settings, name, value)
    with pytest.raises(ImproperlyConfigured, match=fault):
        refuse_unsafe_settings()


def test_a_key_that_every_user_can_read_is_unsafe(settings, tmp_path):
    settings.TANZAKU_HOME, key = tmp_path, tmp_path / "secret-key"
    key.write_text(settings.SECRET_KEY)
    for folder_mode, key_mode in ((0o755, 0o640), (0o700, 0o644)):
        tmp_path.chmod(folder_mode)
        key.chmod(key_mode)
        refuse_unsafe_settings()
    tmp_path.chmod(0o755)
    with pytest.raises(ImproperlyConfigured, match="every user of this machine can read it"):
        refuse_unsafe_settings()


@pytest.mark.parametrize(
    "address", ["/", "/login/", "/admin/", "/nowhere/", "/healthz", "/static/icon.svg"]
)
def test_every_kind_of_response_has_the_protective_headers(admin_client, address):
    response = admin_client.get(address)
    policy = dict(part.split(" ", 1) for part in response["Content-Security-Policy"].split("; "))
    assert set(policy.values()) == {"'self'", "'none'"}
    assert {policy[name] for name in ("default-src", "base-uri", "frame-ancestors")} == {"'none'"}
    assert policy["form-action"] == "'self'"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Referrer-Policy"] == response["Cross-Origin-Opener-Policy"] == "same-origin"


def test_an_unknown_host_is_told_which_setting_names_it(client):
    response = client.get("/login/", headers={"Host": "other.localhost"})
    assert (response.status_code, "TANZAKU_URL" in response.text) == (400, True)
    assert "Content-Security-Policy" in response


def test_the_api_refuses_an_unknown_host_in_its_own_shape(client):
    response = client.get("/api/v1/slots/", headers={"Host": "other.localhost"})
    assert (response.status_code, response.json()["code"]) == (400, "malformed")


def test_the_longest_article_fits_in_a_request(admin_client, slots):
    admin_client.post("/paste/", urlencode({"body": "𠮷" * MAX_BODY_LENGTH}), FORM)
    assert len(Revision.objects.get().body) == MAX_BODY_LENGTH


def test_a_paste_of_a_million_characters_is_told_the_limits(admin_client, caplog):
    response = admin_client.post("/paste/", urlencode({"body": "震" * 10**6}), FORM)
    assert response.status_code == 413
    assert "more than the 4 MB" in response.text
    assert "100,000 characters" in response.text
    assert caplog.text == ""


def test_too_much_json_is_refused_in_json(client, editor, add_article):
    add_article()
    client.force_login(editor)
    desk = client.post("/desk/next/").url
    response = client.post(f"{desk}check/", {"text": "震" * 10**6}, "application/json")
    assert (response.status_code, "4 MB" in response.json()["detail"]) == (413, True)
