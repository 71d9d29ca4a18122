"""Accuracy metrics for predictions against their targets."""

from collections.abc import Callable
from typing import TypedDict

import numpy as np

from scoring.engine.core.features import FloatArray


class Metrics(TypedDict):
    """A JSON schema. Its keys are stored in comparisons and studies, and printed by `evaluate`."""

    mae: float
    rmse: float
    exact: float  # the proportion of predictions at the target's level
    pearson: float


def compute_metrics(
    targets: FloatArray, predictions: FloatArray, get_level: Callable[[float], object]
) -> Metrics:
    """Return the metrics of `predictions`. `get_level` maps a difficulty to its level."""
    errors = predictions - targets
    level_matches = [
        get_level(target) == get_level(prediction)
        for target, prediction in zip(targets, predictions, strict=True)
    ]
    has_variance = np.ptp(targets) > 0 and np.ptp(predictions) > 0
    return {
        "mae": float(abs(errors).mean()),
        "rmse": float(np.sqrt((errors**2).mean())),
        "exact": float(np.mean(level_matches)),
        "pearson": float(np.corrcoef(targets, predictions)[0, 1]) if has_variance else 0.0,
    }
