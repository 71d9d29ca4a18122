"""Creates or migrates the database, under a lock that excludes other processes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

ADVISORY_LOCK_ID = int.from_bytes(b"levelshf")


def upgrade_database(notify: Callable[[str], None]) -> None:
    """Apply the pending migrations. Raise `CommandError` if the database has unknown ones.

    An existing SQLite database is copied first, and `notify` receives a message with the path.
    """
    with lock_schema():
        applied_migrations, pending_migrations = _list_migrations()
        if pending_migrations:
            if applied_migrations and connection.vendor == "sqlite":
                backup_path = ensure_backup_directory() / f"before-{pending_migrations[0]}.sqlite3"
                _copy_sqlite_database(backup_path)
                notify(f"Upgrading the database. A copy of it as it was is in {backup_path}.")
            call_command("migrate", verbosity=0, skip_checks=True)


def upgrade_temporary_database() -> None:
    """Like `upgrade_database`, but with no lock or backup, which a temporary copy does not need."""
    _, pending_migrations = _list_migrations()
    if pending_migrations:
        call_command("migrate", verbosity=0, skip_checks=True)


def _list_migrations() -> tuple[set[tuple[str, str]], list[Migration]]:
    """Return the applied keys and the pending migrations. Raise `CommandError` on unknown keys."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    applied_migrations = {
        key for key in loader.applied_migrations if key[0] in loader.migrated_apps
    }
    if unknown_migrations := applied_migrations - loader.disk_migrations.keys():
        names = ", ".join(f"{app}.{name}" for app, name in sorted(unknown_migrations))
        raise CommandError(
            "A newer version of Levelshelf has upgraded this database. Install that one here. "
            f"Unknown migrations: {names}."
        )
    plan = executor.migration_plan(loader.graph.leaf_nodes())
    return applied_migrations, [migration for migration, _ in plan]


@contextmanager
def lock_schema() -> Iterator[None]:
    """Hold the schema lock, which is exclusive among all processes that use this database."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK_ID])
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK_ID])


def ensure_backup_directory() -> Path:
    """Return the backup directory, creating it with mode 0700 if necessary."""
    directory: Path = settings.DATA_DIR / "backups"
    directory.mkdir(mode=0o700, exist_ok=True)
    return directory


def _copy_sqlite_database(backup_path: Path) -> None:
    """Copy the SQLite database to `backup_path` atomically, with mode 0600."""
    temporary_path = backup_path.with_suffix(".part")
    temporary_path.unlink(missing_ok=True)
    temporary_path.touch(mode=0o600)
    connection.cursor().execute("VACUUM INTO %s", [str(temporary_path)])
    temporary_path.replace(backup_path)
