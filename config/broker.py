"""Setup and maintenance of the Celery broker: Redis, or by default a SQLite file."""

import sqlite3
from contextlib import closing

from django.conf import settings
from filelock import FileLock
from kombu.transport.sqlalchemy import Transport

from scoring.jobs.celery_app import app

POLL_INTERVAL_SECONDS = 0.05


def _is_sqlite_broker() -> bool:
    return bool(settings.CELERY_BROKER_URL.startswith("sqla+"))


def prepare_broker() -> None:
    """Create the SQLite broker's tables and queue. Do nothing if the broker is Redis."""
    if not _is_sqlite_broker():
        return
    # Set on the class: kombu passes the `polling_interval` option to SQLAlchemy, which rejects it.
    Transport.polling_interval = POLL_INTERVAL_SECONDS
    # The lock prevents a race between processes that create the tables concurrently.
    with FileLock(settings.DATA_DIR / "broker.lock"), app.connection_for_write() as connection:
        app.amqp.queues[settings.CELERY_TASK_DEFAULT_QUEUE](connection).declare()


def prune_broker() -> None:
    """Delete delivered messages from the SQLite broker, whose transport never deletes them."""
    if _is_sqlite_broker():
        with closing(sqlite3.connect(settings.BROKER_FILE)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
