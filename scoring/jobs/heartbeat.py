"""Registers this process as a worker, and renews its lease with a periodic heartbeat."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.db import OperationalError, close_old_connections, connection

from scoring.jobs.leases import CLAIMABLE_MODELS, CURRENT_WORKER_NAME, release_claims, renew_lease
from scoring.jobs.retry import is_transient_error, retry_on_database_error
from scoring.models import Worker

logger = logging.getLogger(__name__)

HEARTBEAT_INTERVAL_SECONDS = 2

type PeriodicTask = Callable[[], None]


@contextmanager
def register_worker(*periodic_tasks: tuple[PeriodicTask, float]) -> Iterator[None]:
    """Register this process as a worker inside the block, and release its claims on exit.

    Each of `periodic_tasks` is a function and the interval in seconds at which to call it.
    """
    retry_on_database_error(renew_lease)
    stop_event = threading.Event()
    # One thread per task, so that a slow task cannot delay the heartbeat.
    heartbeat_thread = _start_periodic_thread(renew_lease, HEARTBEAT_INTERVAL_SECONDS, stop_event)
    for task, interval_seconds in periodic_tasks:
        _start_periodic_thread(task, interval_seconds, stop_event)
    try:
        yield
    finally:
        stop_event.set()
        heartbeat_thread.join()
        # If the database is unavailable, the lease expires instead.
        with suppress(OperationalError):
            for model in CLAIMABLE_MODELS:
                release_claims(model.objects.all())
            Worker.objects.filter(name=CURRENT_WORKER_NAME).delete()


def _start_periodic_thread(
    task: PeriodicTask, interval_seconds: float, stop_event: threading.Event
) -> threading.Thread:
    def run_until_stopped() -> None:
        while not stop_event.wait(interval_seconds):
            try:
                close_old_connections()
                task()
            except Exception as error:
                message = "Periodic task %s failed and will be retried: %s"
                logger.warning(
                    message, task.__name__, error, exc_info=not is_transient_error(error)
                )
        connection.close()

    thread = threading.Thread(target=run_until_stopped, name=task.__name__, daemon=True)
    thread.start()
    return thread
