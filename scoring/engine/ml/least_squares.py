"""Ordinary least squares, for the Russian readability paper's models and the formula baseline."""

from collections.abc import Sequence

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from scoring.engine.core.features import FloatArray
from scoring.engine.ml.dataset import Example, build_example_matrix, get_targets


def predict_with_least_squares(
    training_examples: Sequence[Example], test_examples: Sequence[Example], keys: Sequence[str]
) -> FloatArray:
    """Fit on the features `keys` and predict `test_examples`. With no keys, predict the mean."""
    targets = get_targets(training_examples)
    if not keys:
        return np.full(len(test_examples), targets.mean())
    model = make_pipeline(SimpleImputer(), StandardScaler(), LinearRegression())
    model.fit(build_example_matrix(training_examples, keys), targets)
    return np.asarray(model.predict(build_example_matrix(test_examples, keys)))
