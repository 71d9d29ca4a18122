"""Reads interactive uploads in threads, so that a slow file or site does not delay analysis.

The threads mostly wait, for the sandbox process or for the network. They poll the database,
because Celery delivers a message only when the main thread is idle.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from scoring.jobs.retry import RETRY_INTERVAL_SECONDS
from scoring.jobs.timeouts import exit_on_timeout
from scoring.uploads.processing import process_item
from scoring.uploads.queues import ITEM_TIMEOUT_SECONDS, claim_interactive_item

logger = logging.getLogger(__name__)

READER_THREAD_COUNT = 4
POLL_INTERVAL_SECONDS = 0.1


@contextmanager
def run_reader_threads() -> Iterator[None]:
    """Process interactive items inside the block. On exit, a running item is not waited for."""
    stop_event, poll_lock = threading.Event(), threading.Lock()

    def wait_for_item() -> int | None:
        with poll_lock:  # Only one idle thread polls.
            while not stop_event.is_set():
                if item_id := claim_interactive_item():
                    return item_id
                stop_event.wait(POLL_INTERVAL_SECONDS)
        return None

    def run_until_stopped() -> None:
        while not stop_event.is_set():
            try:
                if item_id := wait_for_item():
                    with exit_on_timeout(ITEM_TIMEOUT_SECONDS):
                        process_item(item_id)
            except Exception:
                logger.exception("A reader thread failed, and will continue.")
                stop_event.wait(RETRY_INTERVAL_SECONDS)
            finally:
                connection.close()  # The thread may now be idle for a long time.

    for _ in range(READER_THREAD_COUNT):
        threading.Thread(target=run_until_stopped, name="reader", daemon=True).start()
    try:
        yield
    finally:
        stop_event.set()
