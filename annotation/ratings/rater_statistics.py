"""Statistics of single raters and of pairs of raters, computed only for the requested raters.

The number of pairs is quadratic in the number of raters, so no method holds all of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from annotation.ratings.arrays import RatingArray
from annotation.ratings.consensus import BlindRatings
from annotation.ratings.statistics.reliability import compute_weighted_kappa
from annotation.ratings.statistics.severity import SeverityModel
from annotation.scales import Scale

MIN_KAPPA_TEXT_COUNT = 5
Z_SCORE_95 = 1.96
RATER_BATCH_SIZE = 100


@dataclass(frozen=True)
class RaterStatistics:
    """One rater's rating count, median rating time and severity."""

    name: str
    rating_count: int
    median_seconds: float | None
    # In levels, relative to the mean of all raters. None if no text in common with another rater.
    severity: float | None
    margin_of_error: float | None  # half the 95% interval

    @property
    def severity_description(self) -> str:
        if self.severity is None or self.margin_of_error is None:
            return "No texts in common with a colleague yet"
        if abs(self.severity) <= self.margin_of_error:
            return "No clear difference"
        return "Rates texts as harder" if self.severity > 0 else "Rates texts as easier"


@dataclass(frozen=True)
class RaterPairStatistics:
    """The weighted kappa of two raters, on the `text_count` texts that both have rated."""

    first_rater: str
    second_rater: str
    text_count: int
    kappa: float | None


class RaterTable:
    """The raters of `ratings`, sorted by name. Methods identify a rater by index in that order.

    `level_numbers` has the level on `scale` of each of `blind_ratings`. Iterating over the table
    yields the `RaterStatistics` of every rater.
    """

    def __init__(
        self,
        ratings: RatingArray,
        blind_ratings: BlindRatings,
        level_numbers: NDArray[np.int64],
        names_by_rater_id: Mapping[int, str],
        scale: Scale,
    ) -> None:
        self._ratings = ratings[np.argsort(ratings["rater"])]
        self._level_width = scale.level_width
        self._severity_model = SeverityModel(*blind_ratings)
        self._rater_ids: list[int] = sorted(
            np.unique(ratings["rater"]).tolist(),
            key=lambda rater_id: names_by_rater_id[rater_id].casefold(),
        )
        self._names = [names_by_rater_id[rater_id] for rater_id in self._rater_ids]
        id_order = np.argsort(self._rater_ids)
        rater_indexes = id_order[
            np.searchsorted(self._rater_ids, blind_ratings.rater_ids, sorter=id_order)
        ]
        text_ids, text_indexes = np.unique(blind_ratings.text_ids, return_inverse=True)
        # A row per rater and a column per text. Level numbers start at 1, so 0 means no rating.
        self._level_matrix = sparse.csr_array(
            (level_numbers, (rater_indexes, text_indexes)), shape=(len(self), len(text_ids))
        )

    def __len__(self) -> int:
        return len(self._rater_ids)

    def __iter__(self) -> Iterator[RaterStatistics]:
        for indexes in batched(range(len(self)), RATER_BATCH_SIZE, strict=False):
            yield from self.compute_statistics(indexes)

    def compute_statistics(self, indexes: Sequence[int]) -> list[RaterStatistics]:
        """Return the statistics of the raters at `indexes`."""
        rater_ids = [self._rater_ids[index] for index in indexes]
        standard_errors = self._severity_model.compute_standard_errors(rater_ids)
        statistics = []
        for index, rater_id in zip(indexes, rater_ids, strict=True):
            start, stop = np.searchsorted(self._ratings["rater"], [rater_id, rater_id + 1])
            ratings = self._ratings[start:stop]
            durations = ratings["duration_seconds"]
            median_seconds = None if np.isnan(durations).all() else float(np.nanmedian(durations))
            severity = margin_of_error = None
            if rater_id in standard_errors:
                severity = self._severity_model.severities[rater_id] / self._level_width
                margin_of_error = Z_SCORE_95 * standard_errors[rater_id] / self._level_width
            statistics.append(
                RaterStatistics(
                    name=self._names[index],
                    rating_count=int(ratings["is_current"].sum()),
                    median_seconds=median_seconds,
                    severity=severity,
                    margin_of_error=margin_of_error,
                )
            )
        return statistics

    def find_pairs(self, first_indexes: Sequence[int]) -> NDArray[np.intp]:
        """Return a sorted row (first index, greater second index) for each pair of raters.

        The first is in `first_indexes`, and they have `MIN_KAPPA_TEXT_COUNT` or more common texts.
        """
        indexes = np.array(first_indexes, np.intp)
        is_rated = self._level_matrix.sign()
        common_text_counts = (is_rated[indexes] @ is_rated.T).toarray()
        is_greater = np.less.outer(indexes, np.arange(len(self)))
        rows, second_indexes = np.nonzero(is_greater & (common_text_counts >= MIN_KAPPA_TEXT_COUNT))
        return np.column_stack([indexes[rows], second_indexes])

    def compute_pair_statistics(self, first_index: int, second_index: int) -> RaterPairStatistics:
        first_texts, first_levels = self._get_texts_and_levels(first_index)
        second_texts, second_levels = self._get_texts_and_levels(second_index)
        common_texts, first_indexes, second_indexes = np.intersect1d(
            first_texts, second_texts, assume_unique=True, return_indices=True
        )
        kappa = compute_weighted_kappa(first_levels[first_indexes], second_levels[second_indexes])
        return RaterPairStatistics(
            self._names[first_index], self._names[second_index], len(common_texts), kappa
        )

    def iter_pair_statistics(self) -> Iterator[RaterPairStatistics]:
        """Yield the statistics of every pair of `find_pairs`, sorted by name."""
        for indexes in batched(range(len(self)), RATER_BATCH_SIZE, strict=False):
            for first_index, second_index in self.find_pairs(indexes):
                yield self.compute_pair_statistics(first_index, second_index)

    def _get_texts_and_levels(self, index: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """Return the column indexes and the values of row `index` of the level matrix."""
        start, stop = self._level_matrix.indptr[index : index + 2]
        return self._level_matrix.indices[start:stop], self._level_matrix.data[start:stop]
