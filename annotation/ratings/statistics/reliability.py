"""Krippendorff's alpha and Cohen's kappa, on level numbers counted from 1."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# The samples are drawn in batches, to limit memory when there are many distinct patterns.
BOOTSTRAP_BATCH_COUNT = 10
BOOTSTRAP_BATCH_SIZE = 100
# With fewer texts, a bootstrap interval is unreliable.
MIN_INTERVAL_TEXT_COUNT = 5


class AlphaEstimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None  # 95% bootstrap confidence interval over texts


def compute_ordinal_alpha(
    text_ids: NDArray[np.int64], level_numbers: NDArray[np.int64]
) -> AlphaEstimate | None:
    """Return Krippendorff's ordinal alpha. The arrays have one element per rating.

    Return None if no text has two ratings, or if all such ratings have the same level.
    """
    _, text_indexes = np.unique(text_ids, return_inverse=True)
    level_counts = np.zeros((text_indexes.max(initial=0) + 1, level_numbers.max(initial=1)))
    np.add.at(level_counts, (text_indexes, level_numbers - 1), 1)
    level_counts = level_counts[level_counts.sum(axis=1) > 1]
    if np.count_nonzero(level_counts.sum(axis=0)) < 2:
        return None

    # Texts with equal level counts form one pattern, so the cost of the bootstrap depends on the
    # number of patterns and not on the number of texts.
    level_counts = level_counts[np.lexsort(level_counts.T[::-1])]
    pattern_starts = np.flatnonzero(np.diff(level_counts, axis=0, prepend=-1).any(axis=1))
    patterns = level_counts[pattern_starts]
    frequencies = np.diff(pattern_starts, append=len(level_counts))
    value = float(_compute_alphas(patterns, frequencies[np.newaxis])[0])
    if len(level_counts) < MIN_INTERVAL_TEXT_COUNT:
        return AlphaEstimate(value, None)
    rng = np.random.default_rng(0)
    probabilities = frequencies / len(level_counts)
    bootstrap_alphas = [
        _compute_alphas(
            patterns, rng.multinomial(len(level_counts), probabilities, BOOTSTRAP_BATCH_SIZE)
        )
        for _ in range(BOOTSTRAP_BATCH_COUNT)
    ]
    low, high = np.nanquantile(bootstrap_alphas, [0.025, 0.975])
    return AlphaEstimate(value, (float(low), float(high)))


def _compute_alphas(
    patterns: NDArray[np.float64], weights: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Return alpha for each row of `weights`, which holds the frequency of each pattern.

    A row of `patterns` is the number of ratings at each level for one text. The ordinal distance
    between two levels is the squared difference of their midranks r. For n ratings in total, of
    which m belong to a given text:

        D(ratings) = len(ratings) * sum(r^2) - sum(r)^2
        alpha = 1 - (n - 1) * sum over texts of (D(text) / (m - 1)) / D(all ratings)
    """
    level_totals = weights @ patterns
    midranks = level_totals.cumsum(axis=1) - level_totals / 2
    pattern_sizes = patterns.sum(axis=1)
    rating_counts = level_totals.sum(axis=1)
    sums = midranks @ patterns.T
    sums_of_squares = midranks**2 @ patterns.T
    pattern_disagreement = (pattern_sizes * sums_of_squares - sums**2) / (pattern_sizes - 1)
    within_text_disagreement = (weights * pattern_disagreement).sum(axis=1)
    total_disagreement = (
        rating_counts * (level_totals * midranks**2).sum(axis=1)
        - (level_totals * midranks).sum(axis=1) ** 2
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        alphas: NDArray[np.float64] = (
            1 - (rating_counts - 1) * within_text_disagreement / total_disagreement
        )
    return alphas


def compute_weighted_kappa(
    first_levels: NDArray[np.int64], second_levels: NDArray[np.int64]
) -> float | None:
    """Return Cohen's kappa with quadratic weights, or None if all the levels are equal.

    For the n paired levels x and y:

        kappa = 1 - n * sum((x - y)^2) / (n * sum(x^2 + y^2) - 2 * sum(x) * sum(y))
    """
    sum_of_squares = int(first_levels @ first_levels + second_levels @ second_levels)
    text_count = len(first_levels)
    observed_disagreement = text_count * (sum_of_squares - 2 * int(first_levels @ second_levels))
    product_of_sums = int(first_levels.sum()) * int(second_levels.sum())
    expected_disagreement = text_count * sum_of_squares - 2 * product_of_sums
    return 1 - observed_disagreement / expected_disagreement if expected_disagreement else None
