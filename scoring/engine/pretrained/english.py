"""Fits the English pretrained model: a weighted average of a text model and a sentence model.

The text model is fitted on model-labelled passages of many genres, and on articles that people
rewrote at three levels. The sentence model is fitted on people's CEFR ratings of sentences.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from statistics import NormalDist

import numpy as np
from sklearn.linear_model import ridge_regression

from scoring.engine.core.document import Document
from scoring.engine.core.features import FloatArray
from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.languages.english.features.sentence_levels import build_sentence_inputs
from scoring.engine.ml.calibration import PiecewiseCalibration
from scoring.engine.ml.cross_validation import predict_held_out
from scoring.engine.ml.dataset import Example, TrainedModel, get_targets
from scoring.engine.ml.fitting import fit_model
from scoring.engine.ml.model import Model
from scoring.engine.training import (
    INTERVAL_COVERAGE,
    calibrate_interval,
    get_production_feature_keys,
)

SENTENCE_MODEL_WEIGHT = 0.2
# Relative to a passage. An article's level only places it among the versions of that article.
ARTICLE_WEIGHT = 0.25
# See `_compute_calibration_points`.
MIDDLE_LEVELS = (2, 4)
END_LEVELS = (1, 5, 6)
# Beyond a typical A1 or C2 text the scale is compressed: this much linear score adds one level.
EXTRAPOLATION_SCORE_PER_LEVEL = 2.0


def fit_sentence_weights(rated_sentences: Sequence[tuple[Document, float]]) -> FloatArray:
    """Fit the weights for features/sentence_levels.py on (one-sentence document, level) pairs."""
    inputs = np.array([build_sentence_inputs(document)[:, 0] for document, _ in rated_sentences])
    weights: FloatArray = ridge_regression(
        inputs, np.array([level for _, level in rated_sentences]), alpha=1.0
    )
    return weights


def fit_sentence_model(sentences: Sequence[Example]) -> Model:
    """Fit a model on the `lexicon_sentence_level` feature and the embedding of `sentences`.

    Most other features are meaningless for a single sentence.
    """
    return fit_model(sentences, ["lexicon_sentence_level"], allow_kernel_correction=False).model


def compute_rater_margin(rating_pairs: Sequence[tuple[int, int]]) -> float:
    """Return the half-width of the interval of one person's rating, from two people's ratings."""
    standard_deviation = np.diff(rating_pairs).std() / sqrt(2)
    return float(standard_deviation * NormalDist().inv_cdf((1 + INTERVAL_COVERAGE) / 2))


def train_pretrained_model(
    examples: Sequence[Example], sentence_model: Model, rater_margin: float, parser: str | None
) -> TrainedModel:
    """Fit the averaged model on `examples`, and calibrate its interval by cross-validation."""
    keys = get_production_feature_keys(LANGUAGE, parser_independent=parser is None)

    def predict(
        training_examples: Sequence[Example], test_examples: Sequence[Example]
    ) -> FloatArray:
        return _fit_averaged_model(training_examples, keys, sentence_model).predict_difficulties(
            test_examples
        )

    model = replace(
        _fit_averaged_model(examples, keys, sentence_model),
        parser=parser,
        rater_margin=rater_margin,
    )
    return calibrate_interval(model, examples, predict_held_out(examples, predict))


def _fit_averaged_model(
    examples: Sequence[Example], keys: Sequence[str], sentence_model: Model
) -> Model:
    text_model, _ = fit_model(examples, keys, allow_kernel_correction=False)
    z_scores, targets = text_model.compute_z_scores(examples), get_targets(examples)
    component_weights = (text_model.weights, _convert_weights(text_model, sentence_model))
    # Before averaging, scale each component to a slope of 1 per level, to undo its shrinkage.
    weights = np.average(
        [
            component / np.polyfit(targets, z_scores @ component, 1)[0]
            for component in component_weights
        ],
        axis=0,
        weights=(1 - SENTENCE_MODEL_WEIGHT, SENTENCE_MODEL_WEIGHT),
    )
    knots, levels = _compute_calibration_points(z_scores @ weights, targets)
    calibration = PiecewiseCalibration(weights, knots, levels - knots)
    return replace(text_model, weights=weights, intercept=0.0, calibration=calibration)


def _convert_weights(target_model: Model, source_model: Model) -> FloatArray:
    """Return the weights of `source_model`, rescaled for the z-scores of `target_model`."""
    embedding_columns = range(len(target_model.feature_keys), len(target_model.weights))
    columns = [*map(target_model.feature_keys.index, source_model.feature_keys), *embedding_columns]
    weights = np.zeros(len(target_model.weights))
    weights[columns] = (
        source_model.weights
        / source_model.standard_deviations
        * target_model.standard_deviations[columns]
    )
    return weights


def _compute_calibration_points(
    linear_scores: FloatArray, targets: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the knots of the calibration, and the level at each knot.

    Between MIDDLE_LEVELS the mapping is the least-squares line. That line would draw the easiest
    and hardest texts inwards, so at each of END_LEVELS the mean score maps to the mean target.
    """
    slope, intercept = np.polyfit(linear_scores, targets, 1)
    points: list[tuple[float, float]] = [
        ((level - intercept) / slope, level) for level in MIDDLE_LEVELS
    ]
    for level in END_LEVELS:
        is_at_level = abs(targets - level) < 0.5
        points.append((linear_scores[is_at_level].mean(), targets[is_at_level].mean()))
    knots, knot_levels = np.array(sorted(points)).T
    return (
        np.r_[
            knots[0] - EXTRAPOLATION_SCORE_PER_LEVEL,
            knots,
            knots[-1] + EXTRAPOLATION_SCORE_PER_LEVEL,
        ],
        np.r_[knot_levels[0] - 1, knot_levels, knot_levels[-1] + 1],
    )
