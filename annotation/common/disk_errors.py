"""Recognizes the exceptions that a full disk causes."""

import errno
import sqlite3

POSTGRESQL_DISK_FULL_SQLSTATE = "53100"
# SQLITE_IOERR_SHMSIZE means that the WAL index file could not be enlarged.
SQLITE_DISK_FULL_CODES = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)


def is_disk_full_error(error: BaseException | None) -> bool:
    """Return whether `error`, or an exception in its chain, reports a full disk or quota.

    Django wraps the database driver's exception, and a failed rollback can wrap it again.
    """
    if error is None:
        return False
    return (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) in SQLITE_DISK_FULL_CODES
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL_SQLSTATE
        or is_disk_full_error(error.__cause__ or error.__context__)
    )
