"""The backup file format: a ZIP of a JSON manifest and one JSONL member per table."""

import json
import zlib
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from config.backup.tables import (
    MigrationKey,
    are_migrations_known,
    get_historical_models,
    get_stored_fields,
)

FORMAT_VERSION = 1
MANIFEST_FILENAME = "levelshelf-backup.json"
# The exceptions that zipfile and json can raise on a corrupt file.
CORRUPTION_ERRORS = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)


class BackupError(Exception):
    """A backup cannot be written or restored. The message is shown to the user."""


@dataclass(frozen=True)
class TableMetadata:
    """The column names, in stored order, and the row count of one table."""

    columns: list[str]
    row_count: int


@dataclass(frozen=True)
class Manifest:
    """A backup's versions, applied migrations, and table metadata by table label."""

    format_version: int
    levelshelf_version: str
    created_at: str
    migrations: list[MigrationKey]
    tables: dict[str, TableMetadata]

    def __str__(self) -> str:
        labels_by_name = {
            "Accounts": "annotation.user",
            "Texts": "annotation.text",
            "Ratings": "annotation.rating",
            "Models": "scoring.modelversion",
        }
        row_counts = {label: table.row_count for label, table in self.tables.items()}
        return " ".join(
            f"{name}: {row_counts.get(label, 0)}." for name, label in labels_by_name.items()
        )


def serialize_manifest(manifest: Manifest) -> dict[str, object]:
    """Return `manifest` as the JSON object in `MANIFEST_FILENAME`. Its keys are stored names."""
    return {
        "format": manifest.format_version,
        "version": manifest.levelshelf_version,
        "made_at": manifest.created_at,
        "migrations": manifest.migrations,
        "tables": {
            label: {"columns": table.columns, "rows": table.row_count}
            for label, table in manifest.tables.items()
        },
    }


def deserialize_manifest(data: dict[str, Any]) -> Manifest:
    """Return the manifest that `serialize_manifest` converted to `data`."""
    migrations = [(app_label, name) for app_label, name in data["migrations"]]
    tables = {
        label: TableMetadata(table["columns"], table["rows"])
        for label, table in data["tables"].items()
    }
    return Manifest(data["format"], data["version"], data["made_at"], migrations, tables)


def write_rows(archive: ZipFile, label: str, rows: Iterable[Sequence[object]]) -> int:
    """Write `rows` as the member for table `label`, one JSON array per line. Return the count."""
    row_count = 0
    with archive.open(f"{label}.jsonl", "w", force_zip64=True) as member:
        for row in rows:
            member.write(
                json.dumps(row, default=_serialize_value, separators=(",", ":")).encode() + b"\n"
            )
            row_count += 1
    return row_count


def read_rows(archive: ZipFile, label: str) -> Iterator[list[Any]]:
    """Yield the rows of table `label`."""
    with archive.open(f"{label}.jsonl") as member:
        yield from map(json.loads, member)


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    archive.writestr(MANIFEST_FILENAME, json.dumps(serialize_manifest(manifest), indent=1))


def is_backup(path: Path) -> bool:
    """Return whether `path` is a ZIP file that contains a manifest."""
    try:
        with ZipFile(path) as archive:
            return MANIFEST_FILENAME in archive.namelist()
    except CORRUPTION_ERRORS:
        return False


def verify_backup(path: Path) -> Manifest:
    """Validate the backup at `path` and return its manifest, or raise `BackupError`.

    Every table is read in full, which verifies the ZIP checksums.
    """
    try:
        with ZipFile(path) as archive:
            manifest = _read_manifest(archive)
            columns = {label: set(table.columns) for label, table in manifest.tables.items()}
            models = get_historical_models(manifest.migrations)
            if columns != {label: set(get_stored_fields(model)) for label, model in models.items()}:
                raise ValueError(
                    "manifest.tables does not match the schema of manifest.migrations."
                )
            for label, table in manifest.tables.items():
                row_counts_by_length = Counter(map(len, read_rows(archive, label)))
                if row_counts_by_length != Counter({len(table.columns): table.row_count}):
                    raise ValueError(
                        f"Table {label} must have {table.row_count} rows "
                        f"of {len(table.columns)} columns."
                    )
    except CORRUPTION_ERRORS as error:
        raise BackupError(f"{path} is damaged, or is not a Levelshelf backup.") from error
    return manifest


def _read_manifest(archive: ZipFile) -> Manifest:
    """Return the manifest. Raise `BackupError` if its format or a migration is unknown."""
    manifest_data = json.loads(archive.read(MANIFEST_FILENAME))
    if manifest_data["format"] <= FORMAT_VERSION:
        manifest = deserialize_manifest(manifest_data)
        if are_migrations_known(manifest.migrations):
            return manifest
    raise BackupError(
        f"{archive.filename} was made by a newer version of Levelshelf. Upgrade this one first."
    )


def _serialize_value(value: object) -> str:
    """Convert a `value` that JSON does not support to a string that `Field.to_python` parses."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
