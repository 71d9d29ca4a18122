"""Support vector regression, with scaling, feature selection and tuning on the training rows."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
from sklearn.feature_selection import r_regression
from sklearn.svm import SVR

from scoring.engine.core.features import FloatArray
from scoring.engine.ml.calibration import compute_rbf_kernel
from scoring.engine.ml.dataset import Indices, split_folds
from scoring.engine.ml.model import compute_clipped_z_scores
from scoring.engine.study.sampling import sample_rows

INNER_FOLD_COUNT = 3
# Fitting time is quadratic in the row count, and the grid is coarse, so tuning uses a sample.
MAX_TUNING_ROW_COUNT = 1000
# The kernel matrix's memory is also quadratic: 200 MB at this size.
MAX_TRAINING_ROW_COUNT = 5000
GAMMAS = (0.1, 0.5)  # of the RBF kernel, before division by the feature count
COSTS = (1.0, 4.0)

FULL_FEATURE_FRACTIONS = (1.0,)
PRUNED_FEATURE_FRACTIONS = (0.25, 0.5, 0.75)


class Hyperparameters(NamedTuple):
    feature_fraction: float
    gamma: float
    cost: float


def predict_with_svr(
    training_inputs: FloatArray,
    targets: FloatArray,
    group_ids: Indices,
    test_inputs: FloatArray,
    feature_fractions: Sequence[float],
) -> FloatArray:
    """Tune hyperparameters by cross-validation on the training rows, and predict `test_inputs`.

    `feature_fractions` are the candidate proportions of the columns to keep, by correlation.
    """
    candidates = [Hyperparameters(*values) for values in product(feature_fractions, GAMMAS, COSTS)]
    sample_indices = sample_rows(group_ids, MAX_TUNING_ROW_COUNT)
    errors = np.zeros(len(candidates))
    for fit_indices, validation_indices in split_folds(group_ids[sample_indices], INNER_FOLD_COUNT):
        fit_indices = sample_indices[fit_indices]
        validation_indices = sample_indices[validation_indices]
        candidate_predictions = _predict_with_candidates(
            training_inputs[fit_indices],
            targets[fit_indices],
            training_inputs[validation_indices],
            candidates,
        )
        errors += abs(candidate_predictions - targets[validation_indices]).sum(axis=1)
    best_candidate = candidates[errors.argmin()]
    row_indices = sample_rows(group_ids, MAX_TRAINING_ROW_COUNT)
    predictions: FloatArray = _predict_with_candidates(
        training_inputs[row_indices], targets[row_indices], test_inputs, [best_candidate]
    )[0]
    return predictions


def rank_columns(matrix: FloatArray, targets: FloatArray) -> list[tuple[int, float]]:
    """Return each column's index and its correlation with `targets`, strongest first."""
    z_scores, _ = _standardise_columns(matrix, matrix)
    return _sort_by_correlation(z_scores, targets)


def _predict_with_candidates(
    training_inputs: FloatArray,
    targets: FloatArray,
    test_inputs: FloatArray,
    candidates: Sequence[Hyperparameters],
) -> FloatArray:
    """Return a row of predictions for each candidate."""
    training_inputs, test_inputs = _standardise_columns(training_inputs, test_inputs)
    ranked_columns = [column for column, _ in _sort_by_correlation(training_inputs, targets)]
    # Standardising the targets makes one hyperparameter grid valid for any units.
    target_mean, target_scale = targets.mean(), targets.std() or 1.0

    predictions = []
    for feature_fraction, gamma, cost in candidates:
        selected_columns = ranked_columns[: ceil(feature_fraction * len(ranked_columns))]
        training_subset = training_inputs[:, selected_columns]
        test_subset = test_inputs[:, selected_columns]
        scaled_gamma = gamma / len(selected_columns)
        # A precomputed kernel is one matrix product, which is much faster than libsvm's own.
        model = SVR(kernel="precomputed", C=cost)
        model.fit(
            compute_rbf_kernel(training_subset, training_subset, scaled_gamma),
            (targets - target_mean) / target_scale,
        )
        predictions.append(
            target_mean
            + target_scale
            * model.predict(compute_rbf_kernel(test_subset, training_subset, scaled_gamma))
        )
    return np.array(predictions)


def _sort_by_correlation(z_scores: FloatArray, targets: FloatArray) -> list[tuple[int, float]]:
    correlations = r_regression(z_scores, targets).tolist()
    return sorted(enumerate(correlations), key=lambda pair: -abs(pair[1]))


def _standardise_columns(
    training_inputs: FloatArray, test_inputs: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the z-scores of both matrices, by the statistics of `training_inputs`. NaN gives 0."""
    masked_inputs = np.ma.masked_invalid(training_inputs)
    means = masked_inputs.mean(axis=0).filled(0)
    standard_deviations = masked_inputs.std(axis=0).filled(0)
    # An infinite divisor zeroes a column that is constant in training, and so is uninformative.
    standard_deviations[np.isclose(standard_deviations, 0)] = np.inf
    return (
        compute_clipped_z_scores(training_inputs, means, standard_deviations),
        compute_clipped_z_scores(test_inputs, means, standard_deviations),
    )
