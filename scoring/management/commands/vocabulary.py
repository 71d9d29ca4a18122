"""The `vocabulary` command: prints the words and phrases of the texts in files."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from annotation.ingestion.records import Record
from annotation.ingestion.table_types import Row
from annotation.management.base import add_format_option
from scoring.inference.vocabulary import SerializedEntry, extract_vocabulary
from scoring.management.files import FilesCommand

COLUMNS = ("id", "text", "headword", "pos", "value", "level", "definition", "substitutes")


class Command(FilesCommand):
    help = (
        "List each text's words and phrases, with levels, definitions and easier substitutes. "
        "Nothing is stored."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_format_option(parser, "table", "jsonl", "csv")

    def handle(
        self, *, paths: list[Path], language: str | None, format: str, **options: Any
    ) -> None:
        if records := self.read_records(paths, language):
            entry_lists = self.track_progress(extract_vocabulary(records), len(records), format)
            results = zip(records, entry_lists, strict=True)
            if format == "jsonl":
                for record, entries in results:
                    self.write_json({"id": record.id, "entries": entries})
            elif format == "csv":
                self.write_csv(_iter_rows(results))
            else:
                self.write_table(_iter_rows(results))
        self.raise_for_failed_files()


def _iter_rows(results: Iterable[tuple[Record, list[SerializedEntry]]]) -> Iterator[Row]:
    """Yield the header, and then a row for each entry in `results`."""
    yield COLUMNS
    for record, entries in results:
        for entry in entries:
            substitutes = "; ".join(entry["substitutes"] or ()) or None
            cells = {**entry, "id": record.id, "substitutes": substitutes}
            yield [cells[column] for column in COLUMNS]
