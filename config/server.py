"""Runs the web server and supervises the worker processes."""

import gc
import logging
import socket
import subprocess
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from waitress.adjustments import Adjustments
from waitress.task import ThreadedTaskDispatcher

from annotation.ingestion.readers.onestopenglish import MAX_ARCHIVE_BYTES
from config.connection_limit import EvictingServer, reserve_connections
from config.request_body_limit import BodyLimitChannel
from scoring.api.score_client import MAX_CONCURRENT_REQUEST_COUNT
from scoring.jobs.processes import Process, start_command

logger = logging.getLogger(__name__)

WEB_THREAD_COUNT = 8 + MAX_CONCURRENT_REQUEST_COUNT
WORKER_CHECK_INTERVAL_SECONDS = 3
WORKER_STOP_TIMEOUT_SECONDS = 4


class WebServer(EvictingServer):
    """Waitress, with eviction of idle connections and a size limit on anonymous bodies."""

    channel_class = BodyLimitChannel


def bind_sockets(host: str, port: int) -> list[socket.socket]:
    """Listen on `port` at each address of `host`. Raise OSError if the port is in use.

    Waitress would set SO_REUSEADDR before binding, which on Windows lets a second server bind a
    port that is in use. `socket.create_server` sets it on POSIX only.
    """
    addresses = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [
        socket.create_server((address[0], port, *address[2:]), family=family)
        for family, _, _, _, address in dict.fromkeys(addresses)
    ]


def create_web_server(sockets: list[socket.socket]) -> WebServer:
    """Load the site and attach it to `sockets`, so that errors occur before the URL is printed."""
    # Waitress removes these headers from requests that do not come from the trusted proxy.
    proxy_options: dict[str, Any] = {
        "trusted_proxy": settings.PROXY_ADDRESS,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
    adjustments = Adjustments(
        sockets=sockets,
        connection_limit=reserve_connections(),
        max_request_body_size=MAX_ARCHIVE_BYTES + 2**20,
        asyncore_use_poll=True,
        ident="Levelshelf",
        **(proxy_options if settings.PUBLIC_URL else {}),
    )
    application = get_wsgi_application()
    dispatcher = ThreadedTaskDispatcher()
    dispatcher.set_thread_count(WEB_THREAD_COUNT)
    # `waitress.create_server` takes no server class. The servers share `socket_map`, so running
    # one of them serves every socket.
    socket_map: dict[int, Any] = {}
    servers = [
        WebServer(
            application,
            socket_map,
            _sock=listener,
            dispatcher=dispatcher,
            adj=adjustments,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            bind_socket=False,
        )
        for listener in sockets
    ]
    get_resolver().check()
    # Exclude the loaded modules from garbage collection. Otherwise each full collection adds
    # 70 ms to a request whose budget is 100 ms.
    gc.freeze()
    return servers[0]


def run_server(server: WebServer, worker_count: int) -> NoReturn:
    """Run `server` and `worker_count` workers until interrupted, restarting workers that exit."""
    threading.Thread(target=server.run, name="web", daemon=True).start()
    workers: list[Process] = []
    try:
        while True:
            while len(workers) < worker_count:
                workers.append(start_command("worker"))
            time.sleep(WORKER_CHECK_INTERVAL_SECONDS)
            for worker in [process for process in workers if process.poll() is not None]:
                logger.warning("A worker stopped with status %s. Restarting it.", worker.returncode)
                workers.remove(worker)
    finally:
        _stop_workers(workers)


def _stop_workers(workers: list[Process]) -> None:
    """Terminate `workers`, and kill any still running after `WORKER_STOP_TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + WORKER_STOP_TIMEOUT_SECONDS
    # A second Ctrl-C skips the wait. A killed worker's task is requeued at the next start.
    with suppress(subprocess.TimeoutExpired, KeyboardInterrupt):
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.wait(max(0, deadline - time.monotonic()))
    for worker in workers:
        worker.kill()
        worker.wait()
