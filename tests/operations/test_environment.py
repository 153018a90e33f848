import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from editorapp import environment
from editorapp.operations import server


def test_the_database_url_is_read_whole(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "postgres://desk:p%40ss@db:6543/news?sslmode=require")
    found = environment.database(tmp_path)
    values = [found[name] for name in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert (values, found["OPTIONS"]["sslmode"]) == (
        ["desk", "p@ss", "db", 6543, "news"],
        "require",
    )


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Desk.example.jp/", "https://desk.example.jp"),
        ("https://desk.example.jp:443", "https://desk.example.jp"),
        ("https://192.0.2.1:8443", "https://192.0.2.1:8443"),
    ],
)
def test_the_public_address_is_written_as_browsers_write_it(monkeypatch, given, origin):
    monkeypatch.setenv("TANZAKU_URL", given)
    assert environment.public_origin() == origin


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://desk:hunter2@db/news"),
        ("DATABASE_URL", "postgresql://desk:hunter2@db"),
        ("DATABASE_URL", "postgresql://desk:hunter2#@db:x/news"),
        ("REDIS_URL", "hunter2@redis:6379"),
        ("REDIS_URL", "redis://:hunter2@redis:port"),
        ("REDIS_URL", "redis://:hunter2@redis/queue"),
        ("TANZAKU_SECRET_KEY", "hunter2"),
        ("TANZAKU_SECRET_KEY", "django-insecure-" + "hunter2" * 8),
        ("TANZAKU_URL", "http://desk.example.jp"),
        ("TANZAKU_URL", "https://example.jp/tanzaku"),
    ],
)
def test_a_bad_value_is_named_and_no_secret_is_shown(monkeypatch, tmp_path, name, value):
    read = {
        "DATABASE_URL": lambda: environment.database(tmp_path),
        "REDIS_URL": environment.redis_url,
        "TANZAKU_SECRET_KEY": lambda: environment.secret_key(tmp_path),
        "TANZAKU_URL": environment.public_origin,
    }
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name}: ") as refusal:
        read[name]()
    assert "hunter2" not in str(refusal.value)


def test_the_server_does_not_face_a_network_without_https(monkeypatch):
    monkeypatch.setattr("socket.create_server", None)
    with pytest.raises(CommandError, match="set TANZAKU_URL"):
        server.listen("0.0.0.0", 0)


@pytest.mark.parametrize(
    ("queues", "message"), [(["draft", "train"], "of its own"), (["drafts"], "not one of")]
)
def test_a_worker_is_refused_the_wrong_queues(queues, message):
    with pytest.raises(CommandError, match=message):
        call_command("work", *queues)
