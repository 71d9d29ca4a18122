"""Computes each rated text's training weight from the precision of its mean rating."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from annotation.models import Rating, Severity, Text
from annotation.partitions import Partition
from annotation.ratings.statistics.severity import PRIOR_NOISE_STANDARD_DEVIATION

# The weight of an exact label. It is finite because model error is about as large as rater error.
MAX_SAMPLE_WEIGHT = 2.0
# Two or three ratings give a poor variance estimate, so it is shrunk towards the pooled variance,
# which counts as this many additional ratings.
PRIOR_RATING_COUNT = 2


def compute_text_weights(partition: Partition) -> dict[int, float]:
    """Return the weight of each rated text by id. A moderated text has `MAX_SAMPLE_WEIGHT`."""
    severities = dict(
        Severity.objects.filter(partition=partition.key).values_list("rater", "value")
    )
    ratings = (
        Rating.objects.in_partition(partition).current().values_list("text", "rater", "difficulty")
    )
    ratings_by_text = defaultdict(list)
    for text_id, rater_id, difficulty in ratings:
        ratings_by_text[text_id].append(difficulty - severities.get(rater_id, 0))
    moderated_texts = Text.objects.rated_in(partition).exclude(moderated_difficulty=None)
    return compute_weights_from_ratings(ratings_by_text) | dict.fromkeys(
        moderated_texts.values_list("pk", flat=True), MAX_SAMPLE_WEIGHT
    )


def compute_weights_from_ratings(
    ratings_by_text: Mapping[int, Sequence[float]],
) -> dict[int, float]:
    """Return a weight per text: 1 for one rating, more for agreement, less for disagreement.

    weight = MAX_SAMPLE_WEIGHT * pooled_variance / (pooled_variance + variance / rating_count)
    """
    sums_of_squares = {
        text_id: _sum_squared_deviations(ratings) for text_id, ratings in ratings_by_text.items()
    }
    degrees_of_freedom = sum(len(ratings) - 1 for ratings in ratings_by_text.values())
    total_sum_of_squares = sum(sums_of_squares.values()) + PRIOR_NOISE_STANDARD_DEVIATION**2
    pooled_variance = total_sum_of_squares / (degrees_of_freedom + 1)
    weights = {}
    for text_id, ratings in ratings_by_text.items():
        rating_count = len(ratings)
        sum_of_squares = sums_of_squares[text_id] + PRIOR_RATING_COUNT * pooled_variance
        variance = sum_of_squares / (rating_count - 1 + PRIOR_RATING_COUNT)
        weight = MAX_SAMPLE_WEIGHT * pooled_variance / (pooled_variance + variance / rating_count)
        weights[text_id] = round(weight, 3)
    return weights


def _sum_squared_deviations(values: Sequence[float]) -> float:
    mean = fmean(values)
    return sum((value - mean) ** 2 for value in values)
