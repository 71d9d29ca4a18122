"""The `export` command: writes the ratings to a file or to stdout."""

import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError

from annotation.common.atomic_files import open_atomically
from annotation.common.table_writers import TooLongForSpreadsheetError
from annotation.ingestion.archives import ZIP_SIGNATURE
from annotation.management.base import ReadOnlyCommand
from annotation.models import Text
from annotation.ratings.exports import EXPORT_WRITERS, export_ratings

SQLITE_SIGNATURE = b"SQLite format 3\0"


class Command(ReadOnlyCommand):
    help = "Export the ratings, one per row, in a format that `import` reads."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", nargs="?", type=Path, help="default: standard output")
        parser.add_argument(
            "--format", choices=EXPORT_WRITERS, help="default: the extension of path, or csv"
        )
        parser.add_argument(
            "--anonymous", action="store_true", help="replace rater names with numbers"
        )

    def handle(
        self, *, path: Path | None, format: str | None, anonymous: bool, **options: Any
    ) -> None:
        file_format = format or (path.suffix.lower().lstrip(".") if path else "csv")
        if file_format not in EXPORT_WRITERS:
            extensions = ", ".join(f".{extension}" for extension in EXPORT_WRITERS)
            raise CommandError(
                f"path '{path}' must end with one of {extensions}, unless --format is given."
            )
        if path and path.is_file() and not Text.objects.exists():
            raise self.make_empty_database_error()
        try:
            content = export_ratings(file_format, anonymous=anonymous)
            if path:
                _write_export(path, content)
            else:
                sys.stdout.buffer.write(content)
        except TooLongForSpreadsheetError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"Cannot write {path or 'stdout'}: {error.strerror}.") from error


def _write_export(path: Path, content: bytes) -> None:
    """Write `content` to `path`. An existing file is replaced only by a complete export."""
    if path.exists():
        if not path.is_file():  # A pipe or a device, such as /dev/stdout.
            path.write_bytes(content)
            return
        if _is_database_or_archive(path):
            raise CommandError(
                f"{path} is a backup, a database or an archive, so it was not replaced."
            )
        if not os.access(path, os.W_OK):
            raise CommandError(f"{path} is read-only, so it was not replaced.")
    with open_atomically(path) as file:
        file.write(content)


def _is_database_or_archive(path: Path) -> bool:
    """Return whether `path` is a SQLite file, or a ZIP file other than an XLSX workbook."""
    with path.open("rb") as file:
        header = file.read(len(SQLITE_SIGNATURE))
    if not header.startswith(ZIP_SIGNATURE):
        return header == SQLITE_SIGNATURE
    try:
        with ZipFile(path) as archive:
            return "xl/workbook.xml" not in archive.namelist()
    except BadZipFile:
        return True
