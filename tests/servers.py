"""Real PostgreSQL and Redis on loopback. Each test process has its own, so it may restart them."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg
import redis

IS_STACK = bool(os.environ.get("TEST_STACK"))


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name, package):
    """Debian keeps PostgreSQL's programs, and nginx, off an ordinary PATH."""
    folders = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))]
    found = shutil.which(name) or shutil.which(name, path=os.pathsep.join([*folders, "/usr/sbin"]))
    assert found, f"{name} is not installed. On Debian: apt-get install {package}"
    return found


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port, self.process, self.folder, self.user = free_port(), None, None, {}

    def start(self):
        if self.process is not None:
            return
        if self.folder is None:
            self.folder = Path(tempfile.mkdtemp(prefix="tanzaku-server-"))
            self.prepare()
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=log, stderr=log, **self.user
            )
        wait_for(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        if self.process is not None:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)
            self.process = None

    def remove(self):
        self.stop()
        if self.folder:
            shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def leave_root(self):
        """For a server that refuses to run as root."""
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # As in a crash: the next start must recover from the log.
    is_durable = False  # Only a benchmark needs to wait for the disk.

    def url(self, database="postgres"):
        return f"postgresql://tanzaku@127.0.0.1:{self.port}/{database}"

    def prepare(self):
        self.leave_root()
        options = ["--username=tanzaku", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        command = [program("initdb", "postgresql"), *options, "--no-sync", "data"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self.user)

    def command(self):
        listening = ["-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        syncing = [] if self.is_durable else ["-F"]
        strict = ["-c", "default_transaction_isolation=repeatable read"]  # It must not matter.
        return [program("postgres", "postgresql"), "-D", "data", *syncing, *strict, *listening]

    def answers(self):
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        name = f"installation_{time.time_ns()}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class PgBouncer(Server):
    """In front of `POSTGRES`, at its default pool size."""

    stop_signal = signal.SIGKILL

    def __init__(self, mode):
        super().__init__()
        self.mode = mode

    def prepare(self):
        self.leave_root()
        (self.folder / "users").write_text('"tanzaku" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={POSTGRES.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            f"unix_socket_dir =\nauth_type = trust\nauth_file = users\npool_mode = {self.mode}\n"
        )

    def command(self):
        return [program("pgbouncer", "pgbouncer"), "pgbouncer.ini"]


class Redis(Server):
    stop_signal = signal.SIGKILL

    def url(self, number=0):
        return f"redis://127.0.0.1:{self.port}/{number}"

    def command(self):
        listening = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [program("redis-server", "redis-server"), *listening, "--save", ""]

    def empty(self):
        with redis.Redis.from_url(self.url()) as client:
            client.flushall()


POSTGRES, REDIS = Postgres(), Redis()
