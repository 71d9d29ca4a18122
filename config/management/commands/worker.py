"""The `worker` command."""

from functools import partial
from typing import Any

from django.contrib.sessions.backends.db import SessionStore

from annotation.management.base import LevelshelfCommand
from annotation.ratings.consensus import refit_severities
from config.broker import prepare_broker, prune_broker
from scoring.analysis.batches import preload_analysers
from scoring.inference.pipeline import install_models
from scoring.jobs.celery_app import app
from scoring.jobs.heartbeat import register_worker
from scoring.jobs.retry import retry_on_database_error
from scoring.library.purge import purge_deleted_texts
from scoring.uploads.storage import purge_uploads
from scoring.worker.bulk_queues import BulkSupervisor
from scoring.worker.maintenance import requeue_outdated_results, run_maintenance
from scoring.worker.reader_threads import run_reader_threads

# (task, interval in seconds)
PERIODIC_TASKS = (
    (run_maintenance, 5),
    (purge_uploads, 5),
    (refit_severities, 60),
    (prune_broker, 60),
    (purge_deleted_texts, 60),
    (SessionStore.clear_expired, 60),
)
BULK_QUEUE_POLL_INTERVAL_SECONDS = 0.5


class Command(LevelshelfCommand):
    help = "Run one background worker."

    def handle(self, **options: Any) -> None:
        install_models()
        prepare_broker()
        with (
            BulkSupervisor() as supervisor,
            register_worker(
                *PERIODIC_TASKS, (supervisor.start_subprocesses, BULK_QUEUE_POLL_INTERVAL_SECONDS)
            ),
        ):
            retry_on_database_error(requeue_outdated_results)
            retry_on_database_error(partial(preload_analysers, self.write_notice))
            with run_reader_threads():
                # One task at a time, in this process: `serve` starts a process for each worker.
                app.Worker(
                    pool_cls="solo",
                    concurrency=1,
                    quiet=True,
                    without_gossip=True,
                    without_heartbeat=True,
                    without_mingle=True,
                ).start()
