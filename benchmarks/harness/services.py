"""Temporary PostgreSQL and Redis servers on loopback, run from Debian's packages."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Self

import psycopg
import redis

from benchmarks.harness.installation import wait_until

POSTGRES_EXECUTABLE = max(Path("/usr/lib/postgresql").glob("*/bin/postgres"), default=None)
ARE_SERVICES_INSTALLED = bool(POSTGRES_EXECUTABLE and shutil.which("redis-server"))
NOT_INSTALLED_MESSAGE = "Install Debian's postgresql and redis-server to run this."


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Service:
    """A server process with a temporary directory and a free port."""

    crash_signal = signal.SIGKILL
    user: str | None = None

    def __enter__(self) -> Self:
        self.port = find_free_port()
        self.directory = Path(tempfile.mkdtemp(prefix="levelshelf-service-"))
        self.initialize_directory()
        self.start()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.stop()
        shutil.rmtree(self.directory)

    def start(self) -> None:
        self.process = self.start_process(*self.build_command())
        wait_until(self.is_ready)

    def stop(self) -> None:
        """Simulate a crash: stop the server without a clean shutdown."""
        self.process.send_signal(self.crash_signal)
        self.process.wait()

    def start_process(self, *command: object) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            list(map(str, command)), cwd=self.directory, user=self.user, stdout=subprocess.DEVNULL
        )

    def initialize_directory(self) -> None:
        pass

    def build_command(self) -> list[object]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        raise NotImplementedError


class Postgres(Service):
    crash_signal = signal.SIGQUIT
    # PostgreSQL does not run as root.
    user = "postgres" if os.geteuid() == 0 else None

    def get_url(self, database: str = "postgres") -> str:
        return f"postgres://levelshelf@127.0.0.1:{self.port}/{database}"

    def create_database(self) -> str:
        """Create an empty database with a random name, and return its URL."""
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.get_url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.get_url(name)

    def initialize_directory(self) -> None:
        assert POSTGRES_EXECUTABLE, NOT_INSTALLED_MESSAGE
        if self.user:
            shutil.chown(self.directory, self.user)
        options = ["--auth=trust", "--username=levelshelf", "--locale=C.UTF-8", "--no-sync"]
        assert (
            self.start_process(
                POSTGRES_EXECUTABLE.with_name("initdb"), *options, self.directory
            ).wait()
            == 0
        )

    def build_command(self) -> list[object]:
        # -F disables fsync, which matters only if the whole machine fails.
        location_options = ["-D", self.directory, "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        return [POSTGRES_EXECUTABLE, *location_options, "-F", "--log_min_messages=panic"]

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self.get_url()).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Service):
    def get_url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def build_command(self) -> list[object]:
        return ["redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.get_url()) as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False


def build_service_environment(postgres: Postgres, broker: Redis) -> dict[str, str]:
    """Create a database, and return the environment variables that select it and `broker`."""
    return {"DATABASE_URL": postgres.create_database(), "REDIS_URL": broker.get_url()}
