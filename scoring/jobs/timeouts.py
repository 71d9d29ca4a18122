"""Interrupts work that hangs. A lease cannot detect a hang: the heartbeat thread still runs."""

import faulthandler
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STDERR_FILE_DESCRIPTOR = 2
GRACE_PERIOD_SECONDS = 30


@contextmanager
def enforce_timeout(timeout_seconds: float) -> Iterator[None]:
    """Raise TimeoutError in the block after `timeout_seconds`. Use it in the main thread only.

    A signal cannot interrupt native code. If the block is still running `GRACE_PERIOD_SECONDS`
    later, the process exits, and its claims are released when its lease expires.
    """

    def raise_timeout(*signal_arguments: object) -> None:
        raise TimeoutError(f"It was still not finished after {timeout_seconds:,.0f} seconds.")

    faulthandler.dump_traceback_later(
        timeout_seconds + GRACE_PERIOD_SECONDS, exit=True, file=STDERR_FILE_DESCRIPTOR
    )
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, raise_timeout)
        signal.setitimer(signal.ITIMER_REAL, timeout_seconds)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, 0)


@contextmanager
def exit_on_timeout(timeout_seconds: float) -> Iterator[None]:
    """Exit the process if the block runs for `timeout_seconds`. A thread cannot be interrupted."""

    def exit_process() -> None:
        faulthandler.dump_traceback(STDERR_FILE_DESCRIPTOR)
        os._exit(1)

    timer = threading.Timer(timeout_seconds, exit_process)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
