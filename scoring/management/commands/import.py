"""The `import` command: adds texts and ratings from files, and scores the texts."""

from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotation.ingestion.files import PLAIN_SUFFIXES
from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import normalize_line
from annotation.management.base import add_scale_option
from annotation.partitions import LANGUAGES, apply_default_language
from annotation.ratings.import_history import open_import
from annotation.ratings.imports import PreparedImport, collect_rating_values, prepare_import
from annotation.ratings.rater_files import assign_rater_name, get_default_rater_name
from annotation.scales import SCALES, Scale
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.jobs.heartbeat import register_worker
from scoring.jobs.retry import retry_on_database_error
from scoring.jobs.status import count_analyses
from scoring.library.add_texts import add_records
from scoring.management.files import FilesCommand
from scoring.management.refits import refit_outdated_models
from scoring.models import Analysis, WorkStatus
from scoring.worker.pool import WorkerPool

# An upper bound on a word's size in UTF-8. It is set by Russian, which needs two bytes per letter.
MAX_BYTES_PER_WORD = 12


class Command(FilesCommand):
    help = "Add texts and ratings to the library, and wait until the texts are scored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_scale_option(parser, "the scale of `value` (default: inferred, if it is unambiguous)")
        parser.add_argument(
            "--rater",
            default="",
            type=normalize_line,
            help="the rater of records that name none (default: one for each file)",
        )
        parser.add_argument("--no-wait", action="store_true", help="do not wait for scoring")

    def handle(
        self,
        *,
        paths: list[Path],
        scale: str | None,
        language: str | None,
        rater: str,
        no_wait: bool,
        **options: Any,
    ) -> None:
        self.text_ids: set[int] = set()
        self.rater_name = rater
        self.should_wait = not no_wait
        self.word_count = 0
        if self.should_wait:
            refit_outdated_models(LANGUAGES.values(), self.write_notice)
        with WorkerPool() as self.worker_pool:
            if self.should_wait:
                self.worker_pool.scale_for_word_count(_estimate_word_count(paths))
            self.process_files(
                paths, partial(self._import_records, SCALES.get(scale or ""), language)
            )
            if self.text_ids and self.should_wait:
                self._wait_for_scores()
        self.raise_for_failed_files()

    def _import_records(
        self, scale: Scale | None, language: str | None, path: Path, file_records: list[Record]
    ) -> None:
        """Store the records of the file `path`, and write a summary line."""
        records, labels, warnings = self._prepare_file(
            path, apply_default_language(file_records, language), scale
        )
        for warning in warnings:
            self.write_notice(f"{path}: {warning}")
        if self.should_wait:
            self.word_count += sum(record.text.count(" ") for record in records)
            self.worker_pool.scale_for_word_count(self.word_count)
        has_levels = any(labels) or any(record.moderated_value for record in records)
        with open_import(str(path)) if has_levels else nullcontext() as rating_import:
            result = retry_on_database_error(
                partial(add_records, records, labels, scale=scale, rating_import=rating_import)
            )
        self.text_ids.update(result.text_ids)
        self.stdout.write(f"{path}: {result}")

    def _prepare_file(
        self, path: Path, records: list[Record], scale: Scale | None
    ) -> PreparedImport:
        """Parse `records`. Those with no rater belong to `--rater`, or else to the file `path`."""
        default_name = self.rater_name or get_default_rater_name(path)
        prepared = prepare_import(records, scale, default_name)
        if self.rater_name or not (rating_values := collect_rating_values(prepared, default_name)):
            return prepared
        name = retry_on_database_error(partial(assign_rater_name, path, rating_values))
        if name == default_name:
            return prepared
        self.write_notice(
            f"{path}: The rater is “{name}”, because “{default_name}” belongs to another file. "
            f'To correct that rater\'s levels instead, use --rater "{default_name}".'
        )
        return prepare_import(records, scale, name)

    def _wait_for_scores(self) -> None:
        """Analyse texts until none is pending. Raise `CommandError` if an imported one failed."""
        counts = retry_on_database_error(partial(count_analyses, Analysis.objects.all()))
        pending_count = counts.unfinished_count
        with (
            register_worker(),
            tqdm(desc="Scoring", total=pending_count, unit="text", disable=None) as progress,
        ):
            analyse_unfinished_texts(
                lambda remaining_count: progress.update(
                    pending_count - remaining_count - progress.n
                )
            )
        failures = Analysis.objects.filter(status=WorkStatus.FAILED).values_list(
            "pk", "text__title", "error"
        )
        error_lines = [f"{title}: {error}" for pk, title, error in failures if pk in self.text_ids]
        if error_lines:
            raise CommandError(
                "\n".join(["These texts were imported, but scoring them failed:", *error_lines])
            )


def _estimate_word_count(paths: list[Path]) -> int:
    """Return a lower bound on the word count of the plain text `paths`, from their file sizes."""
    byte_count = 0
    for path in paths:
        if path.suffix.lower() in PLAIN_SUFFIXES:
            with suppress(OSError):  # `process_files` reports the error.
                byte_count += path.stat().st_size
    return byte_count // MAX_BYTES_PER_WORD
