"""The `restore` command."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from annotation.management.auto_migrate import ensure_backup_directory, lock_schema
from annotation.management.base import LevelshelfCommand
from config.backup.archive import BackupError, verify_backup
from config.backup.create import build_timestamped_path, write_backup
from config.backup.restore import has_data, restore_backup

EMPTY_DATABASE_HINT = (
    "If this database is corrupt or too new, restore into an empty one: point LEVELSHELF_HOME at "
    "a new directory, or DATABASE_URL at a new database."
)


class Command(LevelshelfCommand):
    help = "Restore a backup of a SQLite or PostgreSQL database into this database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="replace the existing data, after backing it up"
        )

    def open_database(self) -> None:
        """Skip migration: the database must not change before the backup has been verified."""

    def handle(self, *, path: Path, replace: bool, **options: Any) -> None:
        try:
            manifest = verify_backup(path)
            with lock_schema():
                if has_data():
                    self._back_up_existing_data(replace)
                restore_backup(path, manifest)
        except DatabaseError as error:
            raise CommandError(f"{error}\nNothing was changed. {EMPTY_DATABASE_HINT}") from error
        except (BackupError, OSError) as error:
            raise CommandError(f"{error}\nNothing was changed.") from error
        self.stdout.write(f"Restored the backup of {manifest.created_at}. {manifest}")

    def _back_up_existing_data(self, may_replace: bool) -> None:
        """Back up the current data, or raise `BackupError` if `may_replace` is false."""
        if not may_replace:
            raise BackupError("This database already holds data. To replace it all, add --replace.")
        backup_path = build_timestamped_path(ensure_backup_directory(), "before-restore")
        try:
            write_backup(backup_path)
        except BackupError as error:
            raise BackupError(
                f"The existing data cannot be backed up. {error} {EMPTY_DATABASE_HINT}"
            ) from error
        self.write_notice(f"The previous data is backed up in {backup_path}.")
