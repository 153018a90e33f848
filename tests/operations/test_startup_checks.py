import pytest
from django.conf import settings as real
from django.core.exceptions import ImproperlyConfigured

from editorapp.operations.startup_checks import refuse_unsafe_settings

NEWSROOM = {
    "TANZAKU_URL": "https://desk.localhost",
    "DATABASE_URL": "postgresql://tanzaku@%2Fno-such-folder/tanzaku",
    "REDIS_URL": "redis+socket:///no-such-folder/redis.sock",
}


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
        ("MIDDLEWARE", real.MIDDLEWARE[1:], "lacks .*security_headers"),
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
