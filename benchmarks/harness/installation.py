"""Runs the `levelshelf` command in subprocesses, with a separate data directory."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

import psycopg

COMMAND = [sys.executable, "-m", "config"]


def wait_until(condition: Callable[[], Any], timeout_seconds: float = 90) -> Any:
    """Poll `condition` and return its first truthy result. Fail after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"condition was false after {timeout_seconds=}"
        time.sleep(0.1)
    return result


class Installation:
    """A data directory and the environment variables for the commands that run on it.

    On exit, the context manager kills the process groups that `start` created.
    """

    def __init__(self, data_directory: Path, **environment: str) -> None:
        self.data_directory = data_directory
        self.command = COMMAND
        default_environment = {"DATABASE_URL": "", "REDIS_URL": ""}
        self.environment = {
            "LEVELSHELF_HOME": str(data_directory),
            **default_environment,
            **environment,
        }
        self.processes: list[subprocess.Popen[str]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()

    def run(
        self, *arguments: object, expect_success: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Run a command to completion. Assert the exit status, and that stderr has no traceback."""
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=os.environ | self.environment,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert (result.returncode == 0) == expect_success, result.stderr
        assert "Traceback" not in result.stderr
        return result

    def get_status(self) -> Any:
        """Return the parsed JSON output of the `status` command."""
        return json.loads(self.run("status", "--format", "json").stdout)

    def query(self, sql: str) -> list[Any]:
        """Run `sql` directly on the SQLite or PostgreSQL database, and return the rows."""
        url = self.environment["DATABASE_URL"]
        sqlite_path = self.data_directory / "levelshelf.sqlite3"
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(sqlite_path, timeout=30)
        ) as connection:
            return connection.execute(sql).fetchall()

    def count_rows(self, from_clause: str) -> int:
        """Count the rows of `from_clause`, a table name with an optional WHERE clause."""
        return int(self.query(f"SELECT count(*) FROM {from_clause}")[0][0])

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        """Start a command in a new process group, without waiting for it."""
        process = subprocess.Popen(
            [*self.command, *map(str, arguments)],
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.processes.append(process)
        return process

    def serve(self, worker_count: int = 1, port: int = 0) -> Self:
        """Start the server, and store its process in `self.server` and its URL in `self.url`."""
        self.server = self.start("serve", "--port", port, "--workers", worker_count)
        self.url = self._read_printed_url().rstrip("/")
        return self

    def read_first_admin_link(self) -> str:
        return self._read_printed_url()

    def _read_printed_url(self) -> str:
        """Return the URL in the next line of the server's stdout."""
        assert self.server.stdout
        (url,) = re.findall(r"http://\S+", self.server.stdout.readline())
        return str(url)
