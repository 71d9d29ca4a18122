"""The base class and the common options of `levelshelf` commands."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder

from annotation.common.table_writers import iter_csv_lines
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.table_types import Row
from annotation.management.auto_migrate import upgrade_database, upgrade_temporary_database
from annotation.management.read_only_database import (
    can_open_in_place,
    get_sqlite_path,
    use_temporary_copy,
)
from annotation.partitions import LANGUAGES, Partition
from annotation.ratings.defaults import find_most_rated_partition
from annotation.scales import SCALES


class LevelshelfCommand(BaseCommand):
    """Creates or migrates the database before running, so the data directory may be empty."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.open_database()
        except DatabaseError as error:
            raise CommandError(f"Cannot open the database: {error}") from error
        try:
            return super().execute(*args, **options)
        except IngestionError as error:
            raise CommandError(error) from error

    def open_database(self) -> None:
        """Prepare the database before `handle` runs. Subclasses may override this."""
        upgrade_database(self.write_notice)

    def write_notice(self, message: str) -> None:
        """Write `message` to stderr without error styling. Stdout is reserved for results."""
        self.stderr.write(message, style_func=str)

    def write_json(self, result: object) -> None:
        self.stdout.write(json.dumps(result, allow_nan=False))

    def write_csv(self, rows: Iterable[Row]) -> None:
        for line in iter_csv_lines(rows):
            self.stdout.write(line)

    def write_table(self, rows: Iterable[Sequence[object]]) -> None:
        """Write `rows` to stdout in left-aligned columns."""
        cells = [[_format_cell(value) for value in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for row in cells:
            padded_cells = (cell.ljust(width) for cell, width in zip(row, widths, strict=True))
            self.stdout.write("  ".join(padded_cells).rstrip())


class ReadOnlyCommand(LevelshelfCommand):
    """Reads an existing database, even in a read-only data directory, and never creates one.

    Add each subclass to `config.cli.READ_ONLY_COMMANDS`.
    """

    needs_current_schema = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.database_name = str(connection.settings_dict["NAME"])
        self.uses_temporary_copy = False
        if (sqlite_path := get_sqlite_path()) is not None:
            try:
                sqlite_path.stat()
            except FileNotFoundError as error:
                raise self.make_empty_database_error() from error
            except OSError as error:
                raise CommandError(f"Cannot open the database: {error}") from error
            if not can_open_in_place(sqlite_path):
                self.uses_temporary_copy = True
                with use_temporary_copy(sqlite_path):
                    return super().execute(*args, **options)
        return super().execute(*args, **options)

    def open_database(self) -> None:
        """Check that the database has tables, and migrate it if `needs_current_schema` is true."""
        if not MigrationRecorder(connection).has_table():
            raise self.make_empty_database_error()
        if not self.needs_current_schema:
            return
        if self.uses_temporary_copy:
            upgrade_temporary_database()
        else:
            super().open_database()

    def make_empty_database_error(self) -> CommandError:
        """Return the error for a database with no data. The usual cause is a wrong variable."""
        return CommandError(
            f"The database {self.database_name} is missing or empty. "
            "Check LEVELSHELF_HOME and DATABASE_URL."
        )


def add_format_option(parser: ArgumentParser, *formats: str) -> None:
    """Add `--format` to `parser`. The first of `formats` is the default."""
    parser.add_argument("--format", choices=formats, default=formats[0], type=str.lower)


def add_scale_option(parser: ArgumentParser, help: str) -> None:
    parser.add_argument("--scale", choices=SCALES, type=str.lower, help=help)


def add_language_option(
    parser: ArgumentParser, help: str = "default: detected in each text"
) -> None:
    parser.add_argument("--language", choices=LANGUAGES, type=str.lower, help=help)


def resolve_rated_partition(language: str | None, scale: str | None) -> Partition:
    """Return the most rated partition that matches the `--language` and `--scale` values."""
    partition = find_most_rated_partition(LANGUAGES.get(language or ""), SCALES.get(scale or ""))
    if partition is None:
        raise CommandError(f"--language {language} is not rated on --scale {scale}.")
    return partition


def _format_cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.2f}" if isinstance(value, float) else str(value)
