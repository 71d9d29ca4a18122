"""The `evaluate` command: cross-validates models on a labelled file."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotation.ingestion.files import read_path
from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_checksum
from annotation.management.base import (
    LevelshelfCommand,
    add_format_option,
    add_language_option,
    add_scale_option,
)
from annotation.partitions import (
    LANGUAGES,
    Partition,
    SupportedLanguage,
    apply_default_language,
    detect_language,
)
from annotation.scales import SCALES
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import Example, TooFewExamplesError
from scoring.engine.study.experiment import CrossValidationResult, cross_validate_models
from scoring.inference.pipeline import get_parser_name
from scoring.inference.registry import get_pretrained_model
from scoring.management.metrics_table import METRIC_COLUMNS, build_metrics_table
from scoring.training.dataset import build_examples
from scoring.training.papers import build_language_study_tables, run_language_study
from scoring.training.study.scale_inference import read_difficulties


class Command(LevelshelfCommand):
    help = "Cross-validate the published feature sets and the production model on a labelled file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path",
            type=Path,
            metavar="FILE",
            help="a CSV, spreadsheet or JSONL file with “text”, and “level” or “value”",
        )
        add_language_option(parser, "default: that of most of the texts")
        add_scale_option(parser, "the scale of the labels (default: the one that they fit)")
        parser.add_argument(
            "--train-size", type=int, metavar="N", help="train on only N texts in each fold"
        )
        add_format_option(parser, "table", "json")

    def handle(
        self,
        *,
        path: Path,
        language: str | None,
        scale: str | None,
        train_size: int | None,
        format: str,
        **options: Any,
    ) -> None:
        records = apply_default_language(self._read_labelled_records(path), language)
        most_common_language = Counter(map(detect_language, records)).most_common(1)[0][0]
        partition, examples = self._build_examples(
            records, LANGUAGES.get(language or "", most_common_language), scale
        )
        result = self._cross_validate(examples, partition, train_size)
        self._write_notes(result, partition, has_explicit_scale=scale is not None)

        # Not `get_level`, which clamps to the scale: labels of 0 and 1 would both be A1.
        metrics_by_model = result.compute_metrics(
            partition.scale.units_per_difficulty, partition.scale.get_level_number
        )
        collections_by_checksum = {
            compute_checksum(record.text): record.collection for record in reversed(records)
        }
        examples_in_scale_units = [
            example._replace(target=partition.scale.to_value(example.target))
            for example in examples
        ]
        study = run_language_study(
            partition.language,
            examples_in_scale_units,
            [collections_by_checksum[example.checksum] for example in examples],
        )
        if format == "json":
            self.write_json(serialize_evaluation(metrics_by_model, study))
        else:
            self._write_tables(metrics_by_model, study)

    def _read_labelled_records(self, path: Path) -> list[Record]:
        """Return the records in `path` that have a level or a value."""
        records = read_path(path)
        labelled_records = [record for record in records if record.level or record.value]
        if not labelled_records:
            raise CommandError(f"No text in {path} has a “level” or a “value”.")
        if unlabelled_count := len(records) - len(labelled_records):
            self.write_notice(f"Rows left out for having no label: {unlabelled_count}.")
        return labelled_records

    def _build_examples(
        self, records: Sequence[Record], language: SupportedLanguage, scale_key: str | None
    ) -> tuple[Partition, Sequence[Example]]:
        """Return the partition and the examples for those `records` that are in `language`.

        If `scale_key` is None, the scale is inferred from the labels.
        """
        scale = SCALES.get(scale_key or "")
        if scale not in (None, *language.scales):
            raise CommandError(f"{language.name} is not rated on --scale {scale_key}.")
        matching_records = [record for record in records if detect_language(record) is language]
        if not matching_records:
            raise CommandError(f"No text in FILE matches --language {language.code}.")
        scale, difficulties = read_difficulties(matching_records, language, scale)
        examples = build_examples(zip(matching_records, difficulties, strict=True), language.code)
        unique_text_count = len({compute_checksum(record.text) for record in records})
        if rejected_count := unique_text_count - len(examples):
            self.write_notice(
                f"Texts left out for being too short or not in {language.name}: {rejected_count}."
            )
        return Partition(language, scale), examples

    def _cross_validate(
        self, examples: Sequence[Example], partition: Partition, train_size: int | None
    ) -> CrossValidationResult:
        language_code = partition.language.code
        pretrained_model = get_pretrained_model(partition)
        with tqdm(desc="Cross-validating", unit="fold", leave=False, disable=None) as progress:

            def update_progress(completed_count: int, total_count: int) -> None:
                progress.total = total_count
                progress.update(completed_count - progress.n)

            try:
                return cross_validate_models(
                    examples,
                    load_language(language_code),
                    get_parser_name(language_code),
                    pretrained_model,
                    train_size,
                    update_progress,
                )
            except TooFewExamplesError as error:
                raise CommandError(error) from error

    def _write_notes(
        self, result: CrossValidationResult, partition: Partition, *, has_explicit_scale: bool
    ) -> None:
        """Write the fold count, the units and any caveats about `result` to stderr."""
        language, scale = partition.language, partition.scale
        scale_hint = "" if has_explicit_scale else " If that is wrong, give --scale."
        self.write_notice(
            f"{len(result.targets)} texts in {result.fold_count} folds. Errors are in the "
            f"labels’ units, read as the {scale.name} scale, where one level is {scale.step:g}."
            f"{scale_hint}"
        )
        self.write_notice("Predictions are clipped to the range of the training labels.")
        formula_name = load_language(language.code).formula_name
        # "fog" is the public name of the formula baseline in the output, in every language.
        if formula_name.lower() != "fog":
            self.write_notice(f"The texts are in {language.name}, so “fog” is {formula_name}.")
        if not result.used_pretrained_model:
            reason = (
                "has learnt from some of these texts"
                if partition.is_default
                else f"for {language.name} is on the {language.scales[0].name} scale"
            )
            self.write_notice(f"The starter model {reason}, so “production” was fitted without it.")

    def _write_tables(
        self, metrics_by_model: Mapping[str, Any], study: Mapping[str, Any] | None
    ) -> None:
        self.write_table(build_metrics_table("model", metrics_by_model.items()))
        if study:
            for table in build_language_study_tables(study).values():
                self.stdout.write()
                self.write_table(table)


def serialize_evaluation(
    metrics_by_model: Mapping[str, Mapping[str, object]], study: Mapping[str, Any] | None
) -> dict[str, dict[str, object]]:
    """Return the output of `--format json`.

    The top-level keys are the nine model names. `study`, the replication of the Russian readability
    paper, is therefore nested under the model "all".
    """
    output = {
        model: {column: metrics[column] for column in METRIC_COLUMNS}
        for model, metrics in metrics_by_model.items()
    }
    if study:
        output["all"]["study"] = study
    return output
