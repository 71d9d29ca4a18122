"""The two non-linear terms of a Model. Both are functions of a text's z-scores, z."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from scoring.engine.core.features import FloatArray
from scoring.engine.ml.serialization import array_from_json, array_to_json

# Three significant figures are enough for KernelCorrection's two large arrays, and make a stored
# model a quarter of the size.
FLOAT16_DTYPE = "<f2"
INDUCING_POINTS_KEY = "landmarks"  # a stored JSON key, so its value cannot change


class PiecewiseCalibration(NamedTuple):
    """A piecewise-linear, order-preserving adjustment to a pretrained model's linear score.

        t = z @ direction
        adjustment = shift(t)

    shift(t) interpolates linearly between the points (knots[i], shifts[i]), and is constant beyond
    the first and last knots. The calibrated score is t + shift(t).
    """

    direction: FloatArray  # the pretrained model's weights
    knots: FloatArray  # values of t, ascending
    shifts: FloatArray  # one per knot

    def compute_adjustments(self, z_scores: FloatArray) -> FloatArray:
        return np.asarray(np.interp(z_scores @ self.direction, self.knots, self.shifts))

    def rescale_shifts(self, factor: float, slope: float, low: float, high: float) -> Self:
        """Return the calibration with the shift function

            factor * shift(t) + slope * clip(t + shift(t), low, high)

        Knots are added where t + shift(t) equals `low` and `high`, so the result is exact.
        """
        bound_knots = np.array([low, high])
        bound_knots -= np.interp(bound_knots, self.knots + self.shifts, self.shifts)
        knots = np.union1d(self.knots, bound_knots)
        shifts = np.interp(knots, self.knots, self.shifts)
        return self._replace(
            knots=knots, shifts=factor * shifts + slope * (knots + shifts).clip(low, high)
        )

    def to_json(self) -> dict[str, Any]:
        """Serialize to JSON. The keys and their order are part of the model's fingerprint."""
        return {
            "direction": array_to_json(self.direction),
            "knots": array_to_json(self.knots),
            "shifts": array_to_json(self.shifts),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            direction=array_from_json(stored["direction"]),
            knots=array_from_json(stored["knots"]),
            shifts=array_from_json(stored["shifts"]),
        )


class KernelCorrection(NamedTuple):
    """An RBF kernel regression term. It tends to zero far from every inducing point.

    adjustment = Σ_j weights[j] * exp(-|z @ axes - inducing_points[j]|²)
    """

    axes: FloatArray  # the scaled principal components of the training examples
    inducing_points: FloatArray  # a sample of those examples, projected onto `axes`
    weights: FloatArray

    def compute_kernel(self, z_scores: FloatArray) -> FloatArray:
        """Return a matrix with a row per row of `z_scores` and a column per inducing point."""
        return compute_rbf_kernel(z_scores @ self.axes, self.inducing_points)

    def compute_adjustments(self, z_scores: FloatArray) -> FloatArray:
        return np.asarray(self.compute_kernel(z_scores) @ self.weights)

    def to_json(self) -> dict[str, Any]:
        """Serialize to JSON. The keys and their order are part of the model's fingerprint."""
        return {
            "axes": array_to_json(self.axes, FLOAT16_DTYPE),
            INDUCING_POINTS_KEY: array_to_json(self.inducing_points, FLOAT16_DTYPE),
            "weights": array_to_json(self.weights),
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(
            axes=array_from_json(stored["axes"]),
            inducing_points=array_from_json(stored[INDUCING_POINTS_KEY]),
            weights=array_from_json(stored["weights"]),
        )


def compute_rbf_kernel(
    points: FloatArray, other_points: FloatArray, gamma: float = 1.0
) -> FloatArray:
    """Return exp(-gamma * |p - q|²) for each row p of `points` and q of `other_points`."""
    squared_distances = (points**2).sum(axis=1)[:, None] + (other_points**2).sum(axis=1)
    squared_distances -= 2 * points @ other_points.T
    kernel: FloatArray = np.exp(-gamma * squared_distances)
    return kernel


def round_to_float16(array: FloatArray) -> FloatArray:
    """Round `array` to its stored precision, so that serialization does not change predictions."""
    return array.astype(FLOAT16_DTYPE).astype(np.float64)
