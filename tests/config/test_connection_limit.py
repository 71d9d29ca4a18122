"""Tests of a loopback server with many idle connections."""

import socket
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
import requests

from benchmarks.harness.http_session import open_idle_connections

FILE_LIMIT_CODE = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {}))"
# Waitress falls back to select() without poll(), and sets `max_select_sockets` on Windows only.
WINDOWS_SELECT_CODE = (
    "import select, waitress.server; del select.poll; "
    "waitress.server.BaseWSGIServer.max_select_sockets = 512"
)


@pytest.mark.parametrize(
    ("setup_code", "keeps_300_connections"),
    [
        pytest.param(WINDOWS_SELECT_CODE, True, id="Windows select"),
        pytest.param(FILE_LIMIT_CODE.format(2048), True, id="macOS soft limit"),
        pytest.param(FILE_LIMIT_CODE.format(256), False, id="hard limit"),
    ],
)
def test_idle_connections_do_not_block_new_client(installation, setup_code, keeps_300_connections):
    script = f"{setup_code}; from config.cli import main; main()"
    installation.command = [sys.executable, "-c", script]
    url = installation.serve(worker_count=0).url
    address = ("127.0.0.1", urlsplit(url).port)
    with open_idle_connections(url, 300) as connections, ExitStack() as stack:
        assert requests.get(url, timeout=30).status_code == 200
        reused_connection = connections[0 if keeps_300_connections else -1]
        reused_connection.request("GET", "/healthz")
        assert reused_connection.getresponse().read() == b"ok"

        # Exceed every limit, with connections that send nothing or an incomplete request.
        for data in [b"", b"GET / HTTP/1.1\r\n"] * 150:
            stack.enter_context(socket.create_connection(address, timeout=30)).sendall(data)
        assert requests.get(url, timeout=30).status_code == 200
        assert connections[1].sock.recv(1) == b""
        # An oversized body pauses its channel, which must resume.
        response = requests.post(f"{url}/sign-in/", data=b"a" * 2**20, timeout=30)
        assert response.status_code == 413
