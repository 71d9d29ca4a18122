"""Starts worker subprocesses that analyse a large import on the idle CPU cores."""

import os
import subprocess
import sys
from typing import Self

from scoring.jobs.processes import Process, start_command
from scoring.models import Worker

# With fewer words, the analysis finishes before a new subprocess has loaded its models.
MIN_WORDS_PER_PROCESS = 30_000
MAX_PROCESS_COUNT = 7
# The management command that runs a worker subprocess.
SUBPROCESS_COMMAND_NAME = "assist"


class WorkerPool:
    """A context manager that owns worker subprocesses.

    A subprocess exits when its standard input closes, so none outlives this process, even if this
    process is killed.
    """

    def __enter__(self) -> Self:
        self._processes: list[Process] = []
        return self

    def __exit__(self, *exception_info: object) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            process.communicate()

    def scale_for_word_count(self, word_count: int) -> None:
        """Grow the pool to suit `word_count` words, limited by the number of idle cores.

        The subprocesses load their models while the caller is still reading texts.
        """
        target_count = min(
            word_count // MIN_WORDS_PER_PROCESS, MAX_PROCESS_COUNT, _count_cpu_cores() - 1
        )
        if target_count <= len(self._processes):
            return
        # The live workers include this pool's subprocesses once they have registered.
        other_worker_count = max(0, Worker.objects.alive().count() - len(self._processes))
        while len(self._processes) < min(target_count, _count_cpu_cores() - 1 - other_worker_count):
            self._processes.append(start_command(SUBPROCESS_COMMAND_NAME, stdin=subprocess.PIPE))


def _count_cpu_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
