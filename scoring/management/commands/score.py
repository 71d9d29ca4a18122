"""The `score` command: prints the predicted levels of the texts in files."""

from argparse import ArgumentParser
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any

from annotation.management.base import add_format_option, add_scale_option
from annotation.partitions import detect_language
from annotation.scales import SCALES
from scoring.inference.predict import ScoreResult, score_records, serialize_score_result
from scoring.management.files import FilesCommand
from scoring.management.refits import refit_outdated_models

MAX_TITLE_LENGTH = 40
DETAIL_COLUMNS = ("value", "low", "high", "words", "sentences", "reason")
TABLE_COLUMNS = ("title", "level", "sublevel", *DETAIL_COLUMNS)
# Only append to these, because programs may read the columns by index.
CSV_COLUMNS = ("id", "title", "level", *DETAIL_COLUMNS, "sublevel", "left_out")


class Command(FilesCommand):
    help = "Score texts with the active model. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add_scale_option(parser, "the scale to report on (default: esl; for Russian, ru-grade)")
        add_format_option(parser, "table", "jsonl", "csv")

    def handle(
        self,
        *,
        paths: list[Path],
        scale: str | None,
        language: str | None,
        format: str,
        **options: Any,
    ) -> None:
        if records := self.read_records(paths, language):
            # Store each detected language, so that `score_records` does not classify it again.
            records = [replace(record, language=detect_language(record).code) for record in records]
            refit_outdated_models(set(map(detect_language, records)), self.write_notice)
            results = score_records(records, SCALES.get(scale or ""), self.write_notice)
            self._write_results(self.track_progress(results, len(records), format), format)
        self.raise_for_failed_files()

    def _write_results(self, results: Iterable[ScoreResult], format: str) -> None:
        if format == "jsonl":
            for result in results:
                self.write_json(serialize_score_result(result))
            return
        rows = map(_serialize_flat_row, results)
        if format == "csv":
            self.write_csv(chain([CSV_COLUMNS], map(itemgetter(*CSV_COLUMNS), rows)))
        else:
            truncated_rows = [row | {"title": str(row["title"])[:MAX_TITLE_LENGTH]} for row in rows]
            has_apparatus = any(row["left_out"] for row in truncated_rows)
            columns = (*TABLE_COLUMNS, "left_out") if has_apparatus else TABLE_COLUMNS
            self.write_table([columns, *map(itemgetter(*columns), truncated_rows)])


def _serialize_flat_row(result: ScoreResult) -> dict[str, object]:
    """Return `result` with `left_out` as a string, such as "questions: 65; answer-key: 14"."""
    left_out = "; ".join(f"{kind}: {count}" for kind, count in result.removed_word_counts.items())
    return serialize_score_result(result) | {"left_out": left_out}
