"""Trains a candidate model on a partition's ratings, and compares it with the active model.

A `Partition` is one language on one difficulty axis.
"""

from collections.abc import Mapping

from annotation.partitions import Partition
from annotation.ratings.consensus import refit_severities
from scoring.engine.core.progress import ProgressCallback, ignore_progress
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import Example, validate_dataset_size
from scoring.engine.training import train_model
from scoring.inference.pipeline import get_parser_name
from scoring.inference.registry import ActiveModel, get_active_model, get_pretrained_model
from scoring.models import ModelVersion
from scoring.training.comparison.evaluation import ModelComparison
from scoring.training.dataset import get_rated_analyses
from scoring.training.groups import load_fold_groups
from scoring.training.rated_analyses import update_rated_analyses
from scoring.training.sample_weights import compute_text_weights


def load_rated_examples(partition: Partition) -> dict[int, Example]:
    """Return an example for each teacher-rated text, by text id. Publisher levels are not used.

    First calls `update_rated_analyses` and refits the rater severities.
    """
    update_rated_analyses(partition)
    refit_severities()
    groups = load_fold_groups(partition)
    weights = compute_text_weights(partition)
    fields = ("text__checksum", "features", "text__teacher_difficulty", "embedding")
    rows = get_rated_analyses(partition).values_list("pk", *fields).order_by("pk")
    return {
        text_id: Example(
            checksum, features, target, groups.get(text_id, ""), embedding, weights.get(text_id, 1)
        )
        for text_id, checksum, features, target, embedding in rows
    }


def train_candidate(
    partition: Partition, report_progress: ProgressCallback = ignore_progress
) -> ModelVersion:
    """Train and evaluate a model on `partition`, and save it as an inactive version."""
    examples_by_id = load_rated_examples(partition)
    validate_dataset_size(list(examples_by_id.values()))
    version = train_version(examples_by_id, get_active_model(partition), report_progress)
    version.save()
    return version


def train_version(
    examples_by_id: Mapping[int, Example],
    compared_model: ActiveModel,
    report_progress: ProgressCallback,
) -> ModelVersion:
    """Return an unsaved version for the partition of `compared_model`, evaluated against it."""
    examples = list(examples_by_id.values())
    partition = compared_model.partition
    language_code = partition.language.code
    candidate = train_model(
        examples,
        load_language(language_code),
        get_parser_name(language_code),
        get_pretrained_model(partition),
        _make_phase_callback(report_progress, phase_index=0),
    )
    held_out_predictions = candidate.predict_out_of_fold(examples).tolist()
    return ModelVersion(
        partition=partition.key,
        scale=partition.scale.key,
        text_count=len(examples),
        comparison=ModelComparison(examples_by_id, compared_model).evaluate_candidate(
            candidate, _make_phase_callback(report_progress, phase_index=1)
        ),
        parameters=candidate.model.to_json(),
        held_out={
            example.key: prediction
            for example, prediction in zip(examples, held_out_predictions, strict=True)
        },
        training_data=[
            (text_id, example.target, example.weight) for text_id, example in examples_by_id.items()
        ],
    )


def _make_phase_callback(report_progress: ProgressCallback, phase_index: int) -> ProgressCallback:
    """Return a callback that maps the progress of phase 0 or 1 to its half of the total."""

    def report_phase_progress(completed_count: int, total_count: int) -> None:
        report_progress(phase_index * total_count + completed_count, 2 * total_count)

    return report_phase_progress
