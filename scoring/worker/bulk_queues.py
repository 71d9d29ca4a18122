"""Runs slow work in low-priority subprocesses, so that a worker stays free for interactive work.

A worker has at most one subprocess for each queue. The subprocess has its own lease, and exits
when its queue stays empty, which frees its memory.
"""

import logging
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, Self

from scoring.analysis.scheduling import analyse_next_batch, has_deferred_texts
from scoring.jobs.processes import Process, start_command
from scoring.uploads.queues import has_bulk_items, process_next_bulk_item

logger = logging.getLogger(__name__)

SUBPROCESS_COMMAND_NAME = "drain"
RESTART_DELAY_SECONDS = 5
STOP_TIMEOUT_SECONDS = 1.5


class BulkQueue(NamedTuple):
    has_work: Callable[[], bool]
    process_next: Callable[[], bool]  # returns whether there was work


BULK_QUEUES = {
    "uploads": BulkQueue(has_bulk_items, process_next_bulk_item),
    "long-texts": BulkQueue(has_deferred_texts, partial(analyse_next_batch, is_deferred=True)),
}


class BulkSupervisor:
    """A context manager that owns the subprocesses. Each exits when its standard input closes."""

    def __enter__(self) -> Self:
        self._processes: dict[str, Process] = {}
        self._restart_times: dict[str, float] = {}
        return self

    def __exit__(self, *exception_info: object) -> None:
        for process in list(self._processes.values()):
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=STOP_TIMEOUT_SECONDS)
            process.kill()

    def start_subprocesses(self) -> None:
        """Start a subprocess for each queue that has work and no subprocess."""
        for queue_name, queue in BULK_QUEUES.items():
            self._reap_subprocess(queue_name)
            if (
                queue_name not in self._processes
                and time.monotonic() >= self._restart_times.get(queue_name, 0)
                and queue.has_work()
            ):
                self._processes[queue_name] = start_command(
                    SUBPROCESS_COMMAND_NAME, queue_name, stdin=subprocess.PIPE, is_low_priority=True
                )

    def _reap_subprocess(self, queue_name: str) -> None:
        process = self._processes.get(queue_name)
        if process is None or process.poll() is None:
            return
        self._processes.pop(queue_name).communicate()
        if process.returncode:
            logger.warning("The subprocess for %s exited with %s.", queue_name, process.returncode)
            self._restart_times[queue_name] = time.monotonic() + RESTART_DELAY_SECONDS
