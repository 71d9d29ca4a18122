"""Detects transient database errors, and retries the operations that raise them."""

import logging
import sqlite3
import time
from collections.abc import Callable

from django.db import OperationalError, connection

logger = logging.getLogger(__name__)


RETRY_INTERVAL_SECONDS = 2
# PostgreSQL's SQLSTATE classes for a lost connection, a deadlock, a full disk and a shutdown.
TRANSIENT_SQLSTATE_CLASSES = ("08", "40", "53", "57")
TRANSIENT_SQLITE_ERRORS = ("SQLITE_BUSY", "SQLITE_FULL")


def is_transient_error(error: Exception) -> bool:
    """Return whether `error` means that the database is temporarily unavailable."""
    if not isinstance(error, OperationalError):
        return False
    if isinstance(error.__cause__, sqlite3.Error):
        return error.__cause__.sqlite_errorname.startswith(TRANSIENT_SQLITE_ERRORS)
    # `sqlstate` is None if PostgreSQL did not respond.
    sqlstate: str | None = getattr(error.__cause__, "sqlstate", "")
    return sqlstate is None or sqlstate.startswith(TRANSIENT_SQLSTATE_CLASSES)


def retry_on_database_error[Result](
    operation: Callable[[], Result], before_retry: Callable[[], object] = lambda: None
) -> Result:
    """Call `operation`, retrying every `RETRY_INTERVAL_SECONDS` after a transient error.

    `before_retry` is called before each retry. There is no limit on the number of retries.
    """
    is_retry = False
    while True:
        try:
            if is_retry:
                before_retry()
            return operation()
        except OperationalError as error:
            if not is_transient_error(error):
                raise
            if not is_retry:
                logger.warning("Waiting for the database: %s", error)
        is_retry = True
        connection.close()
        time.sleep(RETRY_INTERVAL_SECONDS)
