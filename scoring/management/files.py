"""The base class of commands that read input files."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import read_paths
from annotation.ingestion.readers.registry import DOCUMENT_FORMAT_LABELS
from annotation.ingestion.records import Record
from annotation.management.base import LevelshelfCommand, add_language_option
from annotation.partitions import apply_default_language


class FilesCommand(LevelshelfCommand):
    """Processes each file independently: an error in one is reported and the rest continue."""

    failed_file_count = 0

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "paths",
            nargs="+",
            type=Path,
            metavar="PATH",
            help=f"a document ({DOCUMENT_FORMAT_LABELS}); a CSV, spreadsheet or JSONL file of "
            "texts; or a directory or ZIP of them",
        )
        add_language_option(parser)
        parser.add_argument(
            "--by-chapter", action="store_true", help="read each chapter of a book as a text"
        )
        parser.add_argument(
            "--keep-apparatus",
            action="store_true",
            help="take the whole text, with any questions, licence, references and so on "
            "(default: only the reading passage)",
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.should_keep_apparatus = options["keep_apparatus"]
        self.by_chapter = options["by_chapter"]
        return super().execute(*args, **options)

    def process_files(
        self, paths: list[Path], process_records: Callable[[Path, list[Record]], None]
    ) -> None:
        """Call `process_records(path, records)` for each file in `paths`.

        Warnings and ingestion errors are written to stderr, and errors are counted.
        """
        for file_result in read_paths(paths, by_chapter=self.by_chapter):
            for record in file_result.records:
                if record.warning:
                    self.stderr.write(f"{file_result.name}: {record.warning}")
                if record.ocr:
                    doubtful_count = len(record.ocr.find_doubtful_spans(record.whole_text))
                    self.stderr.write(
                        f"{file_result.name}: Read by OCR and not checked. "
                        f"Doubtful words: {doubtful_count}."
                    )
            try:
                if file_result.error:
                    raise IngestionError(file_result.error)
                records = file_result.records
                if self.should_keep_apparatus:
                    records = [record.keep_apparatus() for record in records]
                process_records(Path(file_result.name), records)
            except IngestionError as error:
                self.stderr.write(f"{file_result.name}: {error}")
                self.failed_file_count += 1

    def read_records(self, paths: list[Path], language: str | None) -> list[Record]:
        """Return the records of all `paths`, with `language` set on those that declare none."""
        records: list[Record] = []
        self.process_files(paths, lambda path, file_records: records.extend(file_records))
        return apply_default_language(records, language)

    def track_progress[Result](
        self, results: Iterable[Result], result_count: int, format: str
    ) -> Iterable[Result]:
        """Wrap `results`, which are to be written in `format`, in a progress bar on stderr."""
        # Rows streamed to a terminal already show progress. With None, tqdm detects a TTY.
        is_disabled = True if format != "table" and self.stdout.isatty() else None
        return tqdm(results, total=result_count, leave=False, disable=is_disabled)

    def raise_for_failed_files(self) -> None:
        """Raise `CommandError` if `process_files` failed for any file."""
        if self.failed_file_count:
            raise CommandError(
                f"{self.failed_file_count} of the files in PATH could not be processed."
            )
