"""Tests of the `serve` command and its worker processes."""

import os
import signal
import socket
import stat
import subprocess
from unittest import mock

import pytest
import requests

from benchmarks.harness.installation import wait_until
from config.server import bind_sockets
from tests.support.factories import make_graded_rows, write_jsonl


def list_group_pids(group_id):
    """Return the ids of the processes in the process group `group_id`, except zombies."""
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,pgid=,stat="], text=True)
    rows = [line.split() for line in listing.splitlines()]
    return [int(pid) for pid, group, state in rows if int(group) == group_id and "Z" not in state]


def test_serve_defaults_are_secure(installation):
    installation.serve(worker_count=0)
    assert installation.url.startswith("http://127.0.0.1:")
    assert requests.get(f"{installation.url}/healthz").status_code == 200
    assert requests.get(f"{installation.url}/static/css/base.css").status_code == 200
    assert "DEBUG" not in requests.get(f"{installation.url}/no-such-page/").text
    assert requests.get(installation.url, headers={"Host": "example.org"}).status_code == 400
    for name in ("secret-key", "levelshelf.sqlite3"):
        assert stat.S_IMODE((installation.data_directory / name).stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("send_signal", "signal_number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["Ctrl-C", "TERM"],
)
def test_stop_signal_terminates_server_and_workers(installation, send_signal, signal_number):
    server = installation.serve(worker_count=2).server
    wait_until(lambda: len(list_group_pids(server.pid)) == 3)
    send_signal(server.pid, signal_number)
    assert server.wait(30) == 0
    assert list_group_pids(server.pid) == []


def test_serve_restarts_killed_worker_and_finishes_queue(installation, tmp_path):
    installation.run("import", write_jsonl(tmp_path / "a.jsonl", make_graded_rows(6)), "--no-wait")
    assert installation.get_status()["pending"] == 6
    server = installation.serve().server
    (worker_pid,) = wait_until(lambda: set(list_group_pids(server.pid)) - {server.pid})
    os.kill(worker_pid, signal.SIGKILL)
    wait_until(lambda: installation.get_status()["scored"] == 6)


def test_serve_reports_port_in_use(installation):
    with socket.create_server(("127.0.0.1", 0)) as listening_socket:
        result = installation.run(
            "serve", "--port", listening_socket.getsockname()[1], expect_success=False
        )
    assert "Choose another with --port" in result.stderr


def test_bind_sockets_rejects_used_port_on_windows():
    # On Linux, sockets that set SO_REUSEADDR share a port until one listens. On Windows they
    # always do, so a bound socket that is not listening simulates another server there.
    with socket.socket() as other_server:
        other_server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        other_server.bind(("127.0.0.1", 0))
        with pytest.raises(OSError, match="in use"), mock.patch("os.name", "nt"):
            bind_sockets(*other_server.getsockname())


def test_setup_reports_unknown_parser(installation):
    installation.environment["LEVELSHELF_PARSER"] = "nltk"
    assert "must be spacy" in installation.run("setup", expect_success=False).stderr


def test_makemigrations_detects_no_changes(installation):
    result = installation.run("makemigrations", "--check", "--dry-run")
    assert "No changes detected" in result.stdout
