"""Reads a SQLite database in a read-only directory, through a temporary copy.

In WAL mode, even a reader must create a `-shm` file beside the database. SQLite's `immutable` flag
avoids that, but ignores the transactions that are still in the `-wal` file.
"""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import CommandError
from django.db import DatabaseError, connection


def get_sqlite_path() -> Path | None:
    """Return the path of the database, or None if it is not a SQLite file."""
    if connection.vendor != "sqlite" or connection.is_in_memory_db():  # type: ignore[attr-defined]
        return None
    return Path(connection.settings_dict["NAME"]).absolute()


def can_open_in_place(database_path: Path) -> bool:
    """Return whether `database_path` and its directory are writable, and a connection opens."""
    if not all(os.access(path, os.W_OK) for path in (database_path, database_path.parent)):
        return False
    try:
        connection.ensure_connection()
    except DatabaseError:  # `os.access` detects neither a full disk nor Windows ACLs.
        return False
    return True


@contextmanager
def use_temporary_copy(database_path: Path) -> Iterator[None]:
    """Point the default connection at a copy of `database_path`, and delete it afterwards."""
    with TemporaryDirectory(prefix="levelshelf-") as temporary_directory:
        copy_path = Path(temporary_directory) / database_path.name
        try:
            _copy_database(database_path, copy_path)
        except (OSError, sqlite3.Error) as error:
            raise CommandError(f"Cannot copy {database_path} to {copy_path}: {error}") from error
        connection.close()
        connection.settings_dict["NAME"] = copy_path
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = database_path


def _copy_database(database_path: Path, copy_path: Path) -> None:
    """Copy the committed transactions of `database_path`, including those in its WAL."""
    if Path(f"{database_path}-shm").exists():
        # Another process may be writing, so take SQLite's read lock.
        with closing(sqlite3.connect(f"{database_path.as_uri()}?mode=ro", uri=True)) as source:
            try:
                source.execute("VACUUM INTO ?", [str(copy_path)])
            except sqlite3.OperationalError:
                copy_path.unlink(missing_ok=True)
            else:
                return
    modification_times = _read_modification_times(database_path)
    for suffix in modification_times:
        shutil.copyfile(f"{database_path}{suffix}", f"{copy_path}{suffix}")
    if _read_modification_times(database_path) != modification_times:
        raise CommandError(f"{database_path} changed while it was being copied. Try again.")


def _read_modification_times(database_path: Path) -> dict[str, int]:
    """Return the `st_mtime_ns` of the database and of its WAL, if any, by file name suffix."""
    paths = {suffix: Path(f"{database_path}{suffix}") for suffix in ("", "-wal")}
    return {suffix: path.stat().st_mtime_ns for suffix, path in paths.items() if path.exists()}
