"""The `drain` command: the subprocess that a worker starts for a bulk queue."""

import os
import signal
import sys
import threading
import time
from argparse import ArgumentParser
from typing import Any

from annotation.management.base import LevelshelfCommand
from scoring.jobs.heartbeat import register_worker
from scoring.jobs.retry import retry_on_database_error
from scoring.worker.bulk_queues import BULK_QUEUES

POLL_INTERVAL_SECONDS = 0.25
# Long enough that the models are not reloaded for each file of one upload.
IDLE_TIMEOUT_SECONDS = 15


class Command(LevelshelfCommand):
    help = "Process a queue until it is empty or standard input closes. `worker` starts this."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queue_name", choices=BULK_QUEUES)

    def handle(self, *, queue_name: str, **options: Any) -> None:
        threading.Thread(target=_terminate_when_stdin_closes, daemon=True).start()
        with register_worker():
            last_work_time = time.monotonic()
            while time.monotonic() - last_work_time < IDLE_TIMEOUT_SECONDS:
                if retry_on_database_error(BULK_QUEUES[queue_name].process_next):
                    last_work_time = time.monotonic()
                else:
                    time.sleep(POLL_INTERVAL_SECONDS)


def _terminate_when_stdin_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)
