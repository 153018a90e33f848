"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("TANZAKU_") or name == "REDIS_URL"]:
    del os.environ[name]
os.environ["TANZAKU_HOME"] = home = tempfile.mkdtemp(prefix="tanzaku-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in this thread.
atexit.register(shutil.rmtree, home, ignore_errors=True)

from editorapp.settings import *  # noqa: E402, F403
from editorapp.settings import DATABASES  # noqa: E402

# A file, so that threads meet SQLite's real locking.
DATABASES["default"]["TEST"] = {"NAME": f"{home}/test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
