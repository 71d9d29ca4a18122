"""The `build_lexicon` command: recomputes the levels of the English lexicon."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.management.base import LevelshelfCommand
from scoring.engine.languages.english.lexicon import tables
from scoring.engine.languages.english.lexicon.levels import rebuild_levels
from scoring.engine.languages.english.lexicon.open_lists import OpenLists


class Command(LevelshelfCommand):
    help = "Recompute the levels of the English lexicon from the open word lists. For developers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "data", type=Path, help="the directory that docs/reference/datasets.md describes"
        )

    def open_database(self) -> None:
        """Do nothing, because this command reads no data."""

    def handle(self, *, data: Path, **options: Any) -> None:
        try:
            open_lists = OpenLists(data / "wordlists")
        except OSError as error:
            raise CommandError(f"Cannot read the word lists: {error}") from error
        for path in rebuild_levels(tables.DATA_DIRECTORY, open_lists):
            self.stdout.write(path.name)
