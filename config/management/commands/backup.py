"""The `backup` command."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from annotation.management.base import ReadOnlyCommand
from config.backup.archive import BackupError
from config.backup.create import build_timestamped_path, write_backup
from config.backup.restore import has_data


class Command(ReadOnlyCommand):
    help = "Write the accounts, texts, ratings and models to one file. The site may be running."
    # A backup must be possible before an upgrade.
    needs_current_schema = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            type=Path,
            default=Path(),
            help="a file, or a directory for a timestamped file (default: the current directory)",
        )

    def handle(self, *, path: Path, **options: Any) -> None:
        if path.is_dir():
            path = build_timestamped_path(path, "levelshelf")
        try:
            if not has_data():
                raise self.make_empty_database_error()
            manifest = write_backup(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
        except (BackupError, DatabaseError) as error:
            raise CommandError(f"No backup was made. {error}") from error
        self.write_notice(f"Backed up. {manifest}")
        self.stdout.write(str(path))
