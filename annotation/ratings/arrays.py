"""Loads ratings into a cached structured array.

Reading all the ratings takes longer than computing any statistic from them.
"""

import numpy as np
from django.core.cache import cache
from django.db.models import Count, F, Max, Q, QuerySet, Sum
from numpy.typing import NDArray

from annotation.models import Rating, Text
from annotation.partitions import Partition
from annotation.ratings.consensus import BLIND_RATING_DTYPES
from annotation.scales import SCALES, Scale

type RatingArray = NDArray[np.void]

# `duration_seconds` is NaN if no duration was recorded.
COLUMN_DTYPES = BLIND_RATING_DTYPES | {
    "duration_seconds": np.float64,
    "is_blind": bool,
    "is_current": bool,
    "scale": "U10",
}
ROW_DTYPE = np.dtype(list(COLUMN_DTYPES.items()))
IDS_PER_BLOCK = 200
CACHE_KEY = "rating-table"


def load_rating_array(ratings: QuerySet[Rating]) -> RatingArray:
    return np.fromiter(ratings.values_list(*COLUMN_DTYPES), ROW_DTYPE)


def get_partition_ratings(partition: Partition) -> RatingArray:
    """Return the rows of `Rating.objects.in_partition(partition)`, using the in-process cache."""
    ratings = _get_all_ratings()
    text_ids = Text.objects.rated_in(partition).values_list("pk", flat=True)
    return ratings[np.isin(ratings["text"], np.fromiter(text_ids, np.int64))]


def find_most_common_scale(ratings: RatingArray) -> Scale | None:
    """Return the most common scale among the current `ratings`, or None if there are none."""
    scale_keys, counts = np.unique(ratings["scale"][ratings["is_current"]], return_counts=True)
    return SCALES[scale_keys[counts.argmax()]] if len(scale_keys) else None


def _get_all_ratings() -> RatingArray:
    """Return every rating that is not withdrawn, reloading from the first changed block of ids.

    A new rating changes only the last block. At 15,000 ratings the cache reduces
    `get_partition_ratings` from 32 to 12 ms. This matters because the first dashboard request after
    a new rating already exceeds its latency budget of 100 ms.
    """
    cached_blocks, cached_ratings = cache.get(CACHE_KEY, (set(), np.empty(0, ROW_DTYPE)))
    # These aggregates change when a rating is added, deleted, corrected or moved to another text.
    blocks = set(
        Rating.objects.not_withdrawn()
        .values_list(F("pk") / IDS_PER_BLOCK)
        .annotate(Sum("pk"), Sum("text"), Max("created_at"))
        .annotate(current=Count("pk", filter=Q(is_current=True)))
    )
    ratings: RatingArray = cached_ratings
    if changed_blocks := blocks ^ cached_blocks:
        first_id = min(block_index for block_index, *_ in changed_blocks) * IDS_PER_BLOCK
        reloaded_ratings = load_rating_array(
            Rating.objects.not_withdrawn().filter(pk__gte=first_id)
        )
        ratings = np.concatenate(
            [cached_ratings[cached_ratings["pk"] < first_id], reloaded_ratings]
        )
        cache.set(CACHE_KEY, (blocks, ratings), timeout=None)
    return ratings
