"""Inter-rater agreement of a partition.

Agreement uses only blind ratings: those given before the rater saw the text's level.
"""

from dataclasses import dataclass
from itertools import islice
from typing import cast

import numpy as np
from django.core.cache import cache

from annotation.models import Rater, Rating
from annotation.partitions import Partition
from annotation.ratings.arrays import (
    RatingArray,
    find_most_common_scale,
    get_partition_ratings,
    load_rating_array,
)
from annotation.ratings.consensus import select_latest_blind_ratings
from annotation.ratings.rater_statistics import RaterPairStatistics, RaterStatistics, RaterTable
from annotation.ratings.statistics.reliability import AlphaEstimate, compute_ordinal_alpha
from annotation.scales import Scale

# The thresholds that Krippendorff recommends.
MIN_RELIABLE_ALPHA = 0.8
MIN_TENTATIVE_ALPHA = 0.667
# A bootstrap cannot draw a disagreement that the sample lacks, so with fewer texts than this its
# interval is too narrow to show that raters agree.
MIN_CONCLUSIVE_TEXT_COUNT = 20
# 5,000 raters of the same texts form 12 million pairs.
MAX_SERIALIZED_PAIR_COUNT = 200_000


@dataclass(frozen=True)
class Agreement:
    """The agreement statistics of one partition, in levels of `scale`."""

    scale: Scale
    alpha: AlphaEstimate | None
    shared_text_count: int  # texts with blind ratings from at least two raters
    raters: RaterTable

    @property
    def informative_interval(self) -> tuple[float, float] | None:
        """The interval of `alpha`, or None if it has too few texts or is a single value."""
        if not self.alpha or not self.alpha.interval or not self._has_enough_texts:
            return None
        low, high = self.alpha.interval
        return None if low == high else self.alpha.interval

    @property
    def interpretation(self) -> str:
        """A non-technical explanation of `alpha`, for display."""
        if not self.shared_text_count:
            return "Agreement can be measured once colleagues have rated the same few texts."
        if self.alpha is None:
            return (
                "The ratings do not vary: every text with two ratings was given the same level. "
                "Agreement can be told from chance only on texts of different levels."
            )
        low, high = self.alpha.interval or (-1, 1)
        is_interval_wide = low < MIN_TENTATIVE_ALPHA and high >= MIN_RELIABLE_ALPHA
        if is_interval_wide or (high >= MIN_TENTATIVE_ALPHA and not self._has_enough_texts):
            return "It is too early to say. More texts with two ratings will settle it."
        if self.alpha.value >= MIN_RELIABLE_ALPHA:
            return "Teachers agree well. The levels can be relied on."
        if self.alpha.value >= MIN_TENTATIVE_ALPHA:
            return "Teachers agree fairly well. Treat the levels as a guide."
        return "Teachers often disagree. Talk through some disagreements and choose example texts."

    @property
    def _has_enough_texts(self) -> bool:
        return self.shared_text_count >= MIN_CONCLUSIVE_TEXT_COUNT


def get_cached_agreement(partition: Partition) -> Agreement:
    """Return the agreement in `partition`, on the most common scale of its ratings.

    The result is cached until the ratings, the raters' names or `partition.scale` change.
    """
    ratings = get_partition_ratings(partition)
    key = f"agreement:{partition.key}"
    state = (partition.scale.key, ratings.tobytes(), _load_rater_names())
    cached_state, agreement = cache.get(key, (None, None))
    if cached_state != state:
        agreement = _compute_from_ratings(
            ratings, find_most_common_scale(ratings) or partition.scale
        )
        cache.set(key, (state, agreement), timeout=None)
    return cast(Agreement, agreement)


def compute_agreement(partition: Partition) -> Agreement:
    """Return the agreement in `partition`, on `partition.scale`, without caching."""
    return _compute_from_ratings(
        load_rating_array(Rating.objects.in_partition(partition)), partition.scale
    )


def serialize_agreement(agreement: Agreement) -> dict[str, object]:
    """Return `agreement` in the format of `levelshelf agreement --format json`.

    "pairs" has the first `MAX_SERIALIZED_PAIR_COUNT` pairs, and "pairs_truncated" is true if there
    are more.
    """
    pairs = agreement.raters.iter_pair_statistics()
    alpha = agreement.alpha
    return {
        "scale": agreement.scale.key,
        "alpha": alpha.value if alpha else None,
        "alpha_interval": alpha.interval if alpha else None,
        "shared_texts": agreement.shared_text_count,
        "raters": {rater.name: _serialize_rater(rater) for rater in agreement.raters},
        "pairs": [_serialize_pair(pair) for pair in islice(pairs, MAX_SERIALIZED_PAIR_COUNT)],
        "pairs_truncated": next(pairs, None) is not None,
    }


def _serialize_rater(rater: RaterStatistics) -> dict[str, object]:
    """Return `rater` as a value of the JSON object "raters"."""
    return {
        "name": rater.name,
        "ratings": rater.rating_count,
        "median_seconds": rater.median_seconds,
        "severity": rater.severity,
        "margin": rater.margin_of_error,
    }


def _serialize_pair(pair: RaterPairStatistics) -> dict[str, object]:
    """Return `pair` as an item of the JSON array "pairs"."""
    return {
        "first": pair.first_rater,
        "second": pair.second_rater,
        "texts": pair.text_count,
        "kappa": pair.kappa,
    }


def _compute_from_ratings(ratings: RatingArray, scale: Scale) -> Agreement:
    blind_ratings = select_latest_blind_ratings(ratings[ratings["is_blind"]])
    difficulties, inverse_indexes = np.unique(blind_ratings.difficulties, return_inverse=True)
    unique_level_numbers = [scale.get_level(difficulty).number for difficulty in difficulties]
    level_numbers = np.array(unique_level_numbers, dtype=np.int64)[inverse_indexes]
    _, counts_by_text = np.unique(blind_ratings.text_ids, return_counts=True)
    return Agreement(
        scale=scale,
        alpha=compute_ordinal_alpha(blind_ratings.text_ids, level_numbers),
        shared_text_count=int((counts_by_text > 1).sum()),
        raters=RaterTable(ratings, blind_ratings, level_numbers, _load_rater_names(), scale),
    )


def _load_rater_names() -> dict[int, str]:
    return dict(Rater.objects.values_list("pk", "name"))
