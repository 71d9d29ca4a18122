"""The `check_lexicon` command: validates the English lexicon's files."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotation.management.base import LevelshelfCommand
from scoring.engine.languages.english.lexicon import tables
from scoring.engine.languages.english.lexicon.validation import list_errors


class Command(LevelshelfCommand):
    help = "Validate the English lexicon's files, and count its entries. For developers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "directory",
            nargs="?",
            type=Path,
            default=tables.DATA_DIRECTORY,
            help="default: the lexicon that ships with Levelshelf",
        )

    def open_database(self) -> None:
        """Do nothing, because this command reads no data."""

    def handle(self, *, directory: Path, **options: Any) -> None:
        try:
            errors = list_errors(directory)
        except (OSError, UnicodeDecodeError) as error:
            raise CommandError(f"Cannot read the lexicon in {directory}: {error}") from error
        if errors:
            raise CommandError("\n".join([f"The lexicon has {len(errors)} errors:", *errors]))
        rows = [
            row
            for path in tables.list_sense_files(directory)
            for row in tables.read_sense_rows(path)
        ]
        headwords = {row.headword for row in rows}
        phrase_count = sum(" " in headword for headword in headwords)
        self.write_table(
            [
                ("words", len(headwords) - phrase_count),
                ("phrases", phrase_count),
                ("entries", len({(row.headword, row.pos) for row in rows})),
                ("senses", len(rows)),
            ]
        )
