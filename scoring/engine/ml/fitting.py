"""Fits one model: a base model's prediction, if there is a base, plus corrections to it.

The corrections are an offset, a slope on the base's prediction, and terms for the features, the
embedding and a kernel. Each has a prior variance that is tuned on the ratings.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.utils.extmath import randomized_svd

from scoring.engine.core.features import FloatArray
from scoring.engine.encoder import ENCODER_ID, VECTOR_SIZE
from scoring.engine.ml.calibration import (
    KernelCorrection,
    PiecewiseCalibration,
    compute_rbf_kernel,
    round_to_float16,
)
from scoring.engine.ml.dataset import Example, TrainedModel, compute_group_ids, get_targets
from scoring.engine.ml.model import Model, build_input_matrix
from scoring.engine.ml.regression import ColumnBlock, Labels, fit_bayesian_regression
from scoring.engine.ml.serialization import EMBEDDING_SIZE, has_embedding

# Without a minimum, a proportion that is almost always zero would give one rare word a large
# effect.
MIN_FEATURE_STANDARD_DEVIATION = 0.004
MIN_EMBEDDING_STANDARD_DEVIATION = 0.001
# The proportions of the prior variance given to the features and to the embedding's three vectors.
BLOCK_VARIANCE_FRACTIONS = (0.3, 0.4, 0.15, 0.15)
# Initial variances, as fractions of the base's residual variance.
LINEAR_VARIANCE_FRACTION = 0.4
KERNEL_VARIANCE_FRACTION = 0.3
NOISE_VARIANCE_FRACTION = 0.2
MIN_RESIDUAL_VARIANCE = 0.05
SLOPE_PRIOR_VARIANCE = 0.2**2
# The initial variance of an offset from the base, as a fraction of the base's residual variance.
# It is small, so that a modest error on one genre is corrected in that genre and not in every text.
OFFSET_VARIANCE_FRACTION = 0.005
# Without a base, this leaves the intercept effectively unconstrained.
FREE_INTERCEPT_VARIANCE = 1000.0
# A target represents the difficulties within this distance of it.
HALF_LEVEL = 0.5

MIN_KERNEL_EXAMPLE_COUNT = 100
KERNEL_COMPONENT_COUNT = 32
KERNEL_LENGTH_SCALE = 1.2
MAX_INDUCING_POINT_COUNT = 400


class FitResult(NamedTuple):
    model: Model
    base_sensitivity: float  # the change in `model`'s prediction per unit of the base prediction


def fit_model(
    examples: Sequence[Example],
    keys: Sequence[str],
    base: TrainedModel | None = None,
    *,
    allow_kernel_correction: bool = True,
) -> FitResult:
    """Fit a model on the features `keys` of `examples`. Its parser and margin are not set.

    `base` must be a pretrained model, which has no kernel correction. With p its out-of-fold
    prediction (0 without a base) and z the z-scores, the regression is

        target - p = offset + slope * clip(p, low, high) + z' @ corrections + kernel(z)

    where z' is z with its linear dependence on p removed. The terms are then merged
    with the base's weights and calibration into one Model.
    """
    initial_model = _build_initial_model(examples, keys, base.model if base else None)
    z_scores, targets = initial_model.compute_z_scores(examples), get_targets(examples)
    base_predictions = initial_model.predict_from_z_scores(z_scores)
    if base:
        # Remove the leakage from any example that `base` was trained on.
        out_of_fold_predictions = base.predict_out_of_fold(examples)
        base_predictions += out_of_fold_predictions - base.model.predict_difficulties(examples)
    residuals = targets - base_predictions
    residual_variance = max(residuals.var(), MIN_RESIDUAL_VARIANCE)

    # Orthogonalize the inputs against the base's predictions, so that only `slope` rescales those.
    centred_predictions = base_predictions - base_predictions.mean()
    input_slopes = (
        centred_predictions @ z_scores / (centred_predictions @ centred_predictions + 1e-6)
    )
    orthogonal_inputs = z_scores - np.outer(centred_predictions, input_slopes)
    scales, block_boundaries = _compute_column_scales(z_scores, len(initial_model.feature_keys))
    # The slope applies only within the range of the targets.
    low = targets.min() - HALF_LEVEL - residuals.mean()
    high = targets.max() + HALF_LEVEL - residuals.mean()
    clipped_predictions = base_predictions.clip(low, high)
    offset_variance = OFFSET_VARIANCE_FRACTION * residual_variance
    blocks = [
        ColumnBlock(
            np.ones((len(targets), 1)), offset_variance if base else FREE_INTERCEPT_VARIANCE
        ),
        ColumnBlock(
            (clipped_predictions - clipped_predictions.mean())[:, None], SLOPE_PRIOR_VARIANCE
        ),
    ]
    blocks += [
        ColumnBlock(columns, LINEAR_VARIANCE_FRACTION * residual_variance)
        for columns in np.hsplit(orthogonal_inputs * scales, block_boundaries)
    ]
    kernel_basis = None
    if allow_kernel_correction and len(z_scores) >= MIN_KERNEL_EXAMPLE_COUNT:
        kernel_basis = _build_kernel_basis(z_scores, scales)
        kernel_columns = kernel_basis.compute_kernel(z_scores) @ kernel_basis.weights
        blocks.append(ColumnBlock(kernel_columns, KERNEL_VARIANCE_FRACTION * residual_variance))

    base_intercept = base.model.intercept if base else 0  # `initial_model` leaves it out.
    labels = Labels(
        targets=residuals - base_intercept,
        weights=np.array([example.weight for example in examples]),
        group_ids=compute_group_ids(examples),
        initial_noise_variance=NOISE_VARIANCE_FRACTION * residual_variance,
    )
    (offset,), (slope,), *block_coefficients = fit_bayesian_regression(blocks, labels)

    kernel_correction = None
    if kernel_basis:
        kernel_weights = kernel_basis.weights @ block_coefficients.pop()
        kernel_correction = kernel_basis._replace(weights=kernel_weights)
    corrections = scales * np.concatenate(block_coefficients)
    # The model applies `corrections` to z, not z', so subtract their component along p.
    removed_slope = input_slopes @ corrections
    calibration = initial_model.calibration
    if calibration:
        calibration = calibration.rescale_shifts(1 - removed_slope, slope, low, high)
    model = replace(
        initial_model,
        weights=(1 - removed_slope) * initial_model.weights + corrections,
        intercept=float(
            base_intercept
            + offset
            - slope * clipped_predictions.mean()
            + removed_slope * base_predictions.mean()
        ),
        calibration=calibration,
        kernel_correction=kernel_correction,
    )
    return FitResult(model, float(1 - removed_slope + slope))


def _build_initial_model(
    examples: Sequence[Example], keys: Sequence[str], base: Model | None
) -> Model:
    """Return a model with the weights and scaling of `base`, and zero weights for other inputs."""
    base_keys = base.feature_keys if base else ()
    keys = (*base_keys, *(key for key in keys if key not in base_keys))
    base_uses_embedding = base is not None and base.uses_embedding
    uses_embedding = base_uses_embedding or any(map(has_embedding, examples))
    inputs = build_input_matrix(examples, keys, uses_embedding)
    masked_inputs = np.ma.masked_invalid(inputs)
    means = masked_inputs.mean(axis=0).filled(0)
    standard_deviations = (
        masked_inputs.std(axis=0).filled(1).clip(min=MIN_EMBEDDING_STANDARD_DEVIATION)
    )
    standard_deviations[: len(keys)] = standard_deviations[: len(keys)].clip(
        min=MIN_FEATURE_STANDARD_DEVIATION
    )
    weights = np.zeros(len(means))
    calibration = None
    if base:
        embedding_size = EMBEDDING_SIZE if base_uses_embedding else 0
        columns = np.r_[: len(base_keys), len(keys) : len(keys) + embedding_size]
        means[columns] = base.means
        standard_deviations[columns] = base.standard_deviations
        weights[columns] = base.weights
        _, knots, shifts = base.calibration or (None, np.zeros(1), np.zeros(1))
        calibration = PiecewiseCalibration(weights, knots, shifts)
    return Model(
        None,
        keys,
        means,
        standard_deviations,
        weights,
        intercept=0,
        margin=0,
        calibration=calibration,
        encoder_id=ENCODER_ID if uses_embedding else None,
    )


def _compute_column_scales(
    z_scores: FloatArray, feature_count: int
) -> tuple[FloatArray, list[int]]:
    """Return a scale per column, and the index at which each embedding vector's columns start.

    The scales give each block of columns its proportion in BLOCK_VARIANCE_FRACTIONS.
    """
    block_boundaries = list(range(feature_count, z_scores.shape[1], VECTOR_SIZE))
    block_widths = np.diff([0, *block_boundaries, z_scores.shape[1]])
    fractions = np.array(BLOCK_VARIANCE_FRACTIONS[: len(block_widths)]) / sum(
        BLOCK_VARIANCE_FRACTIONS[: len(block_widths)]
    )
    variances = z_scores.var(axis=0).clip(min=1)
    return np.sqrt(np.repeat(fractions / block_widths, block_widths) / variances), block_boundaries


def _build_kernel_basis(z_scores: FloatArray, scales: FloatArray) -> KernelCorrection:
    """Return a KernelCorrection whose `weights` is the Nyström whitening matrix.

    That matrix is U⁻¹, where UᵀU is the kernel matrix of the inducing points. Multiplying the
    kernel by it gives regression columns whose coefficients have independent priors.
    """
    scaled_inputs = (z_scores - z_scores.mean(axis=0)) * scales
    *_, components = randomized_svd(scaled_inputs, KERNEL_COMPONENT_COUNT, n_iter=3, random_state=0)
    axes = round_to_float16(scales[:, None] * components.T / KERNEL_LENGTH_SCALE)
    projections: FloatArray = z_scores @ axes
    inducing_points = round_to_float16(
        np.random.default_rng(0).permutation(projections)[:MAX_INDUCING_POINT_COUNT]
    )
    identity = np.eye(len(inducing_points))
    gram_matrix = compute_rbf_kernel(inducing_points, inducing_points) + 1e-4 * identity
    return KernelCorrection(
        axes, inducing_points, solve_triangular(cholesky(gram_matrix), identity)
    )
