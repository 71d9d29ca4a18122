"""Tests for Krippendorff's alpha and Cohen's kappa."""

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from annotation.ratings.statistics.reliability import compute_ordinal_alpha, compute_weighted_kappa


def generate_noisy_ratings(seed, text_count=60):
    """Return level numbers with one row for each of four raters and one column per text."""
    rng = np.random.default_rng(seed)
    true_levels = rng.uniform(1, 6, text_count)
    return (true_levels + rng.normal(0, 0.8, (4, text_count))).round().clip(1, 6)


def compute_matrix_alpha(level_matrix):
    rater_ids, text_ids = np.nonzero(~np.isnan(level_matrix))
    return compute_ordinal_alpha(text_ids, level_matrix[rater_ids, text_ids].astype(int))


@pytest.mark.parametrize("seed", range(5))
def test_alpha_matches_krippendorff_package_with_missing_ratings(seed):
    level_matrix = generate_noisy_ratings(seed)
    level_matrix[np.random.default_rng(seed).random(level_matrix.shape) < 0.4] = np.nan
    expected = krippendorff.alpha(level_matrix, level_of_measurement="ordinal")
    assert compute_matrix_alpha(level_matrix).value == pytest.approx(expected)


def test_alpha_interval_has_about_95_percent_coverage():
    true_alpha = compute_matrix_alpha(generate_noisy_ratings(0, text_count=20_000)).value
    intervals = [
        compute_matrix_alpha(generate_noisy_ratings(seed)).interval for seed in range(1, 101)
    ]
    assert 88 <= sum(low <= true_alpha <= high for low, high in intervals) <= 99


@pytest.mark.parametrize(
    ("text_ids", "level_numbers"), [([], []), ([1, 2], [3, 4]), ([1, 1], [3, 3])]
)
def test_alpha_is_none_without_shared_texts_or_variance(text_ids, level_numbers):
    assert compute_ordinal_alpha(np.array(text_ids, int), np.array(level_numbers, int)) is None


def test_kappa_matches_scikit_learn():
    first_levels, second_levels = generate_noisy_ratings(1).astype(int)[:2]
    expected = cohen_kappa_score(
        first_levels, second_levels, labels=range(1, 7), weights="quadratic"
    )
    assert compute_weighted_kappa(first_levels, second_levels) == pytest.approx(expected)
