"""Writes a backup from a consistent database snapshot, without blocking writers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.utils import timezone

from annotation.common.atomic_files import open_atomically
from config.backup.archive import (
    FORMAT_VERSION,
    BackupError,
    Manifest,
    TableMetadata,
    is_backup,
    write_manifest,
    write_rows,
)
from config.backup.tables import (
    are_migrations_known,
    get_applied_migrations,
    get_historical_models,
    get_stored_fields,
)

FETCH_BATCH_SIZE = 200
# By database vendor. Django's `atomic` is unsuitable: on SQLite it acquires the write lock.
BEGIN_SNAPSHOT_SQL = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


def build_timestamped_path(directory: Path, prefix: str) -> Path:
    """Return an unused path `PREFIX-TIMESTAMP.zip` in `directory`. The names sort by time."""
    while (path := directory / f"{prefix}-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip").exists():
        time.sleep(0.1)
    return path


def write_backup(path: Path) -> Manifest:
    """Write a backup to `path` atomically, and return its manifest.

    Raise `BackupError` if `path` exists and is not a backup.
    """
    if path.exists() and not is_backup(path):
        raise BackupError(f"{path} exists and is not a backup, so it was not replaced.")
    with (
        open_atomically(path, permissions=0o600) as file,
        _open_snapshot(),
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        manifest = _write_tables(archive)
        write_manifest(archive, manifest)
    return manifest


def _write_tables(archive: ZipFile) -> Manifest:
    """Write every backed-up table to `archive`, and return the manifest that describes them."""
    created_at = timezone.now().isoformat(timespec="seconds")
    migrations = get_applied_migrations()
    if not are_migrations_known(migrations):
        raise BackupError(
            "A newer version of Levelshelf has upgraded this database. Use that version."
        )
    tables = {}
    for label, model in get_historical_models(migrations).items():
        fields = get_stored_fields(model)
        attribute_names = [field.attname for field in fields.values()]
        rows = model._base_manager.order_by("pk").values_list(*attribute_names)
        row_count = write_rows(archive, label, rows.iterator(FETCH_BATCH_SIZE))
        tables[label] = TableMetadata(list(fields), row_count)
    return Manifest(FORMAT_VERSION, version("levelshelf"), created_at, migrations, tables)


@contextmanager
def _open_snapshot() -> Iterator[None]:
    """Run the block in a transaction whose reads all see the same database state."""
    connection.cursor().execute(BEGIN_SNAPSHOT_SQL[connection.vendor])
    try:
        yield
    finally:
        connection.rollback()
