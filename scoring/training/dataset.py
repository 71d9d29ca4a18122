"""Selects the rated texts for training, and checks whether there are enough of them.

Each `Partition` (one language on one difficulty axis) is trained separately.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from django.db.models import QuerySet
from tqdm import tqdm

from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_checksum
from annotation.models import Rating, Text
from annotation.partitions import ENGLISH, Partition
from scoring.engine.ml.dataset import MIN_TEXT_COUNT, Example
from scoring.inference.pipeline import build_pipeline_filter, load_analyser
from scoring.inference.registry import get_model_versions
from scoring.models import Analysis, ModelVersion
from scoring.training.groups import compute_fold_groups

# Retraining is due when the number of newly rated texts is at least `MIN_NEW_TEXT_COUNT`, and at
# least `MIN_NEW_TEXT_FRACTION` of the latest version's `text_count`.
MIN_NEW_TEXT_COUNT = 10
MIN_NEW_TEXT_FRACTION = 0.2


@dataclass(frozen=True)
class RetrainingStatus:
    """The number of texts rated since the latest version, and the number required to retrain."""

    readiness: dict[str, int]
    latest_version: ModelVersion | None
    newly_rated_count: int
    required_count: int

    @property
    def is_due(self) -> bool:
        return not self.readiness["missing"] and self.newly_rated_count >= self.required_count


def get_rated_analyses(partition: Partition) -> QuerySet[Analysis]:
    """Return the current pipeline's analyses of the rated, non-rejected texts in `partition`."""
    return _get_training_candidates(partition).filter(
        build_pipeline_filter(partition.language.code)
    )


def get_training_readiness(partition: Partition) -> dict[str, int]:
    """Return the text counts for training: "rated", "needed" (the minimum) and "missing"."""
    rated_count = _get_training_candidates(partition).count()
    return {
        "rated": rated_count,
        "needed": MIN_TEXT_COUNT,
        "missing": max(0, MIN_TEXT_COUNT - rated_count),
    }


def get_retraining_status(partition: Partition) -> RetrainingStatus:
    readiness = get_training_readiness(partition)
    # A refit on stored labels has learnt nothing from the ratings since the version it replaces.
    latest_version = get_model_versions(partition).filter(reuses_labels=False).first()
    if latest_version is None:
        return RetrainingStatus(readiness, None, readiness["rated"], MIN_TEXT_COUNT)
    new_ratings = Rating.objects.in_partition(partition).filter(
        created_at__gt=latest_version.trained_at
    )
    required_count = max(
        MIN_NEW_TEXT_COUNT, round(MIN_NEW_TEXT_FRACTION * latest_version.text_count)
    )
    return RetrainingStatus(
        readiness, latest_version, new_ratings.values("text").distinct().count(), required_count
    )


def _get_training_candidates(partition: Partition) -> QuerySet[Analysis]:
    """Return the analyses of the rated, non-rejected texts in `partition`.

    Pending analyses are included, because training completes them first.
    """
    return Analysis.objects.filter(text__in=Text.objects.rated_in(partition), rejection_reason="")


def build_examples(
    labelled_records: Iterable[tuple[Record, float]], language: str = ENGLISH.code
) -> Sequence[Example]:
    """Return one example per distinct, non-rejected text, with the mean of its labels as target."""
    records: dict[str, Record] = {}
    labels = defaultdict(list)
    for record, label in labelled_records:
        checksum = compute_checksum(record.text)
        records.setdefault(checksum, record)
        labels[checksum].append(label)
    measurements = load_analyser(language).analyse_texts(
        [record.text for record in records.values()]
    )
    groups = compute_fold_groups(list(records.values()))
    progress = tqdm(measurements, "Analysing", len(records), unit="text", disable=None)
    return [
        Example(
            checksum,
            measurement.features,
            fmean(labels[checksum]),
            group,
            measurement.embedding,
        )
        for measurement, checksum, group in zip(progress, records, groups, strict=True)
        if not measurement.rejection_reason
    ]
