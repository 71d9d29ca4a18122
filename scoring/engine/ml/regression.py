"""Bayesian linear regression with a prior variance per block of columns, and a group effect.

For row i, with x_ik its columns in block k and g(i) its group:

    y_i = Σ_k x_ik @ w_k + u_g(i) + e_i

    w_k ~ N(0, block_variance_k * I)
    u_g ~ N(0, group_variance)
    e_i ~ N(0, noise_variance / weight_i)

The variances are estimated from the data (empirical Bayes). Because the versions of one article
share u_g, they inform the coefficients mainly through their differences from each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import inv
from sklearn.linear_model import ridge_regression

from scoring.engine.core.features import FloatArray
from scoring.engine.ml.dataset import Indices

# Tuning time is cubic in the row count, and this many rows are enough to estimate a few variances.
MAX_TUNING_ROW_COUNT = 700
TUNING_ITERATION_COUNT = 10
DAMPING_EXPONENT = 0.8
# The weight of each initial variance, as an equivalent number of observations.
PRIOR_STRENGTH = 1.0


class ColumnBlock(NamedTuple):
    """Design matrix columns whose coefficients share one prior variance."""

    columns: FloatArray
    initial_variance: float


class Labels(NamedTuple):
    """The regression targets, with each row's weight and group."""

    targets: FloatArray
    weights: FloatArray
    group_ids: Indices
    initial_noise_variance: float  # also the initial group variance


def fit_bayesian_regression(blocks: Sequence[ColumnBlock], labels: Labels) -> list[FloatArray]:
    """Return the posterior means of each block's coefficients.

    Scaling each column by its prior standard deviation and whitening the rows makes the prior and
    the errors standard normal. The posterior mean is then a ridge regression with alpha = 1.
    """
    *block_variances, noise_variance, group_variance = _estimate_variances(blocks, labels)
    block_widths = [block.columns.shape[1] for block in blocks]
    scales = np.sqrt(np.repeat(block_variances, block_widths))
    augmented_matrix = np.column_stack(
        [np.hstack([block.columns for block in blocks]) * scales, labels.targets]
    )
    sqrt_precisions = np.sqrt(labels.weights / noise_variance)
    augmented_matrix = _whiten_rows(
        augmented_matrix, sqrt_precisions, labels.group_ids, group_variance
    )
    inputs, targets = augmented_matrix[:, :-1], augmented_matrix[:, -1]
    solution = scales * ridge_regression(inputs, targets, alpha=1.0, solver="cholesky")
    return np.split(solution, np.cumsum(block_widths)[:-1])


def _estimate_variances(blocks: Sequence[ColumnBlock], labels: Labels) -> FloatArray:
    """Return the variance of each block, then the noise variance, then the group variance.

    They maximize the marginal likelihood of the targets y, with a prior at the initial
    values. Each variance v_j has a kernel K_j: X @ Xᵀ for a block, diag(1 / weights) for the noise,
    and the same-group indicator for the groups. Each iteration is a damped fixed-point update:

        C = Σ_j v_j * K_j
        a = C⁻¹ @ y
        observed_j = v_j * aᵀ @ K_j @ a
        expected_j = v_j * trace(C⁻¹ @ K_j)
        r_j = sqrt(v_j / initial v_j)
        v_j *= ((observed_j + s / r_j) / (expected_j + s * r_j)) ** DAMPING_EXPONENT

    where s is PRIOR_STRENGTH. With s = 0, observed_j equals expected_j at the maximum.
    """
    # Sample whole groups, in a random order with a fixed seed.
    group_ranks = np.random.default_rng(0).permutation(labels.group_ids.max() + 1)
    row_indices = np.argsort(group_ranks[labels.group_ids], kind="stable")[:MAX_TUNING_ROW_COUNT]
    targets = labels.targets[row_indices]
    group_ids = labels.group_ids[row_indices]
    block_samples = [block.columns[row_indices] for block in blocks]
    # One flattened kernel per row, so that sums and traces over kernels are matrix products.
    kernels = np.array(
        [
            *(sample @ sample.T for sample in block_samples),
            np.diag(1 / labels.weights[row_indices]),
            group_ids[:, None] == group_ids,
        ]
    ).reshape(len(blocks) + 2, -1)
    initial_variances = np.array(
        [
            *(block.initial_variance for block in blocks),
            labels.initial_noise_variance,
            labels.initial_noise_variance,
        ]
    )

    variances = initial_variances
    for _ in range(TUNING_ITERATION_COUNT):
        covariance = (variances @ kernels).reshape(len(row_indices), -1)
        precision = inv(covariance, assume_a="pos")
        dual_coefficients = precision @ targets
        observed = variances * (kernels @ np.outer(dual_coefficients, dual_coefficients).ravel())
        expected = variances * (kernels @ precision.ravel())
        ratios = np.sqrt(variances / initial_variances)
        updates = (observed + PRIOR_STRENGTH / ratios) / (expected + PRIOR_STRENGTH * ratios)
        variances = variances * updates**DAMPING_EXPONENT
    return variances


def _whiten_rows(
    matrix: FloatArray, sqrt_precisions: FloatArray, group_ids: Indices, group_variance: float
) -> FloatArray:
    """Transform the rows of `matrix` so that their errors are independent, with variance 1.

    With p_i the precision of row i's noise, and sums taken over the rows j of its group:

        P = Σ_j p_j
        c = (1 - 1 / sqrt(1 + group_variance * P)) / P
        whitened row_i = sqrt(p_i) * (row_i - c * Σ_j p_j * row_j)
    """
    group_precisions = np.bincount(group_ids, sqrt_precisions**2)
    weighted_sums = np.zeros((len(group_precisions), matrix.shape[1]))
    np.add.at(weighted_sums, group_ids, matrix * sqrt_precisions[:, None] ** 2)
    shrinkage = (1 - 1 / np.sqrt(1 + group_variance * group_precisions)) / group_precisions
    group_offsets = shrinkage[:, None] * weighted_sums
    whitened: FloatArray = sqrt_precisions[:, None] * (matrix - group_offsets[group_ids])
    return whitened
