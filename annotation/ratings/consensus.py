"""Computes each text's teacher level: the mean of its ratings, corrected for rater severity.

Severities are estimated per `Partition` (one language on one difficulty axis) from blind ratings:
those given before the rater saw the text's level.
"""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import Aggregate, Avg, Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from annotation.models import Rating, Severity, Text
from annotation.models.tracking import lock_texts
from annotation.partitions import PARTITIONS, Partition
from annotation.ratings.statistics.severity import SeverityModel

# A smaller severity change is not saved, because saving updates every text the rater has rated.
SEVERITY_CHANGE_THRESHOLD = 0.01
UPDATE_BATCH_SIZE = 2000
BLIND_RATING_DTYPES = {
    "pk": np.int64,
    "text": np.int64,
    "rater": np.int64,
    "difficulty": np.float64,
}


class BlindRatings(NamedTuple):
    """Parallel arrays with one element per blind rating."""

    text_ids: NDArray[np.int64]
    rater_ids: NDArray[np.int64]
    difficulties: NDArray[np.float64]


def load_blind_ratings(partition: Partition) -> BlindRatings:
    """Return each rater's latest blind rating of each text in `partition`."""
    rows = (
        Rating.objects.in_partition(partition)
        .filter(is_blind=True)
        .values_list(*BLIND_RATING_DTYPES)
    )
    return select_latest_blind_ratings(np.fromiter(rows, list(BLIND_RATING_DTYPES.items())))


def select_latest_blind_ratings(blind_ratings: NDArray[np.void]) -> BlindRatings:
    """Return the latest row of `blind_ratings` for each (text, rater) pair.

    A blind rating still counts after a non-blind correction replaces it. Excluding it would remove
    only disagreements, and so inflate the agreement statistics.
    """
    pair_keys = (
        blind_ratings["text"] * (blind_ratings["rater"].max(initial=0) + 1) + blind_ratings["rater"]
    )
    newest_first = np.argsort(-blind_ratings["pk"])
    _, first_indexes = np.unique(pair_keys[newest_first], return_index=True)
    latest = blind_ratings.take(newest_first[first_indexes])
    return BlindRatings(latest["text"], latest["rater"], latest["difficulty"])


def update_consensus(text_ids: Sequence[int]) -> None:
    """Recompute `rating_count` and `teacher_difficulty` of the texts in `text_ids`."""
    # Lock first: an UPDATE that waits for a row lock reads the ratings from its earlier snapshot.
    lock_texts(text_ids)
    severity = Severity.objects.filter(
        rater=OuterRef("rater"), partition=OuterRef(OuterRef("partition"))
    )
    corrected_difficulty = F("difficulty") - Coalesce(Subquery(severity.values("value")), 0.0)
    Text.objects.filter(pk__in=text_ids).update(
        rating_count=Coalesce(_build_rating_subquery(Count("pk")), 0),
        teacher_difficulty=Coalesce(
            "moderated_difficulty", _build_rating_subquery(Avg(corrected_difficulty))
        ),
    )


def refit_severities() -> None:
    """Re-estimate the severities in every partition, and update the affected teacher levels."""
    for partition in PARTITIONS.values():
        if changed_severities := _compute_changed_severities(partition):
            _save_severities(partition, changed_severities)


def _compute_changed_severities(partition: Partition) -> dict[int, float]:
    """Return the new severities, by rater id, that changed by over `SEVERITY_CHANGE_THRESHOLD`.

    A rater who no longer has a text in common with another rater gets a severity of zero.
    """
    stored_severities = dict(
        Severity.objects.filter(partition=partition.key).values_list("rater", "value")
    )
    severities = SeverityModel(*load_blind_ratings(partition)).severities
    estimates = dict.fromkeys(stored_severities, 0.0) | severities
    return {
        rater_id: estimate
        for rater_id, estimate in estimates.items()
        if abs(estimate - stored_severities.get(rater_id, 0)) > SEVERITY_CHANGE_THRESHOLD
    }


@transaction.atomic
def _save_severities(partition: Partition, changed_severities: dict[int, float]) -> None:
    """Store `changed_severities`, and update the consensus of the texts those raters rated."""
    Severity.objects.bulk_create(
        [
            Severity(rater_id=rater_id, partition=partition.key, value=value)
            for rater_id, value in changed_severities.items()
        ],
        update_conflicts=True,
        unique_fields=["rater", "partition"],
        update_fields=["value"],
    )
    affected_ratings = Rating.objects.current().filter(
        rater__in=changed_severities, text__partition=partition.key
    )
    text_ids = list(affected_ratings.order_by("text").values_list("text", flat=True).distinct())
    for batch in batched(text_ids, UPDATE_BATCH_SIZE, strict=False):
        update_consensus(batch)


@transaction.atomic
def set_moderated_difficulty(text: Text, difficulty: float | None) -> None:
    """Override the consensus of `text` with `difficulty`, or remove the override with None.

    The ratings are not changed.
    """
    Text.objects.filter(pk=text.pk).update(moderated_difficulty=difficulty)
    update_consensus([text.pk])


def _build_rating_subquery(aggregate: Aggregate) -> Subquery:
    """Return a subquery that computes `aggregate` over the outer text's current ratings."""
    ratings = Rating.objects.current().filter(text=OuterRef("pk")).values("text")
    return Subquery(ratings.annotate(result=aggregate).values("result"))
