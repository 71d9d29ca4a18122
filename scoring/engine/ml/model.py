"""A fitted model. It is stored as JSON, so that it does not depend on library versions."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from scoring.engine.core.features import FloatArray, ModelInput, build_feature_matrix
from scoring.engine.ml.calibration import KernelCorrection, PiecewiseCalibration
from scoring.engine.ml.serialization import (
    EMBEDDING_SIZE,
    array_from_json,
    array_to_json,
    build_embedding_matrix,
)

LINEAR_FORMAT = 1  # feature weights and a margin only
EXTENDED_FORMAT = 2
FORMATS = (LINEAR_FORMAT, EXTENDED_FORMAT)
# Stored JSON keys of EXTENDED_FORMAT, so their values cannot change.
CALIBRATION_KEY = "stretch"
KERNEL_CORRECTION_KEY = "curve"
MEDIAN_OUTLIER_SCORE_KEY = "usual_oddness"
ENCODER_KEY = "encoder"
RATER_MARGIN_KEY = "rater_margin"
# Z-scores are clipped to this, so that one extreme feature cannot dominate a prediction.
MAX_Z_SCORE = 4.0
# At this word count, a text's sampling variance equals the model's own error variance.
SAMPLING_ERROR_WORD_COUNT = 100
MAX_OUTLIER_FACTOR = 2.0
PREDICTION_DECIMAL_COUNT = 9


class UnreadableModelError(Exception):
    """A stored model cannot be deserialized. The message is shown to the user."""


class OutdatedModelError(UnreadableModelError):
    """A stored model needs a feature or an encoder that the current pipeline does not have."""


class AnalysedText(ModelInput, Protocol):
    @property
    def rejection_reason(self) -> str: ...  # why the text cannot be scored, or ""


class Prediction(NamedTuple):
    """A predicted difficulty and its 80% prediction interval."""

    difficulty: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Model:
    """Predicts a text's difficulty from the z-scores, z, of its features and embedding.

    difficulty = z @ weights + intercept + calibration(z) + kernel_correction(z)
    interval = difficulty ± hypot(margin * length factor * outlier factor, rater_margin)
    """

    parser: str | None  # None if its features are parser-independent
    feature_keys: tuple[str, ...]
    # These three have one value per feature key, then one per embedding dimension if it is used.
    means: FloatArray
    standard_deviations: FloatArray
    weights: FloatArray
    intercept: float
    margin: float  # the interval's half-width for a very long text that is not an outlier
    calibration: PiecewiseCalibration | None = None
    kernel_correction: KernelCorrection | None = None
    median_outlier_score: float | None = None  # over the training examples
    encoder_id: str | None = None  # None if it uses no embedding, or that of release 0.3.0
    # Allows for disagreement between people, if `margin` was measured on labels that have none.
    rater_margin: float = 0.0

    @property
    def uses_embedding(self) -> bool:
        return len(self.weights) > len(self.feature_keys)

    def supports_parser(self, parser: str) -> bool:
        return self.parser in (None, parser)

    def supports_encoder(self, encoder_id: str) -> bool:
        return not self.uses_embedding or self.encoder_id == encoder_id

    def compute_z_scores(self, rows: Sequence[ModelInput]) -> FloatArray:
        """Return the clipped z-scores of `rows`. An undefined input gets 0, the training mean."""
        inputs = build_input_matrix(rows, self.feature_keys, self.uses_embedding)
        return compute_clipped_z_scores(inputs, self.means, self.standard_deviations)

    def predict_from_z_scores(self, z_scores: FloatArray) -> FloatArray:
        """Return the difficulty for each row of `z_scores`."""
        adjustments = sum(
            term.compute_adjustments(z_scores)
            for term in (self.calibration, self.kernel_correction)
            if term
        )
        difficulties: FloatArray = z_scores @ self.weights + self.intercept + adjustments
        return difficulties

    def predict_difficulties(self, rows: Sequence[ModelInput]) -> FloatArray:
        return self.predict_from_z_scores(self.compute_z_scores(rows))

    def compute_margin_factors(
        self, rows: Sequence[ModelInput], z_scores: FloatArray
    ) -> FloatArray:
        """Return each row's multiplier of `margin`. It is larger for short texts and outliers."""
        if self.median_outlier_score is None:
            return compute_length_factors(rows)
        outlier_factors: FloatArray = (
            compute_outlier_scores(rows, z_scores) / self.median_outlier_score
        ).clip(1, MAX_OUTLIER_FACTOR)
        return compute_length_factors(rows) * outlier_factors

    def predict(self, rows: Sequence[ModelInput]) -> list[Prediction]:
        """Return the difficulty and the prediction interval of each of `rows`."""
        z_scores = self.compute_z_scores(rows)
        difficulties = self.predict_from_z_scores(z_scores)
        model_margins = self.margin * self.compute_margin_factors(rows, z_scores)
        margins = np.hypot(model_margins, self.rater_margin)
        table = np.column_stack([difficulties, difficulties - margins, difficulties + margins])
        # Round, because a matrix product's low bits depend on the row's index in the batch.
        return [Prediction(*row) for row in table.round(PREDICTION_DECIMAL_COUNT).tolist()]

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json()).encode()).hexdigest()[:16]

    def to_json(self) -> dict[str, Any]:
        """Serialize to JSON in the lowest format that can hold the model.

        `fingerprint` hashes the result, so changing a key or the key order rescores every library.
        """
        parameters = np.column_stack([self.means, self.standard_deviations, self.weights])
        feature_parameters, embedding_parameters = np.split(parameters, [len(self.feature_keys)])
        extensions: dict[str, Any] = {}
        if self.uses_embedding:
            extensions["embedding"] = array_to_json(embedding_parameters)
        if self.calibration:
            extensions[CALIBRATION_KEY] = self.calibration.to_json()
        if self.kernel_correction:
            extensions[KERNEL_CORRECTION_KEY] = self.kernel_correction.to_json()
        if self.median_outlier_score:
            extensions[MEDIAN_OUTLIER_SCORE_KEY] = self.median_outlier_score
        if self.encoder_id:
            extensions[ENCODER_KEY] = self.encoder_id
        if self.rater_margin:
            extensions[RATER_MARGIN_KEY] = self.rater_margin
        return {
            "format": EXTENDED_FORMAT if extensions else LINEAR_FORMAT,
            "parser": self.parser,
            "intercept": self.intercept,
            "margin": self.margin,
            "features": [
                [key, *row]
                for key, row in zip(self.feature_keys, feature_parameters.tolist(), strict=True)
            ],
            **extensions,
        }

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], known_feature_keys: Iterable[str]) -> Model:
        """Deserialize the output of `to_json`.

        Raise UnreadableModelError if `stored` is invalid, and its subclass OutdatedModelError if
        `stored` uses a feature that is not in `known_feature_keys`.
        """
        try:
            if stored["format"] not in FORMATS:
                raise UnreadableModelError("It was saved by a later version of Levelshelf.")
            model = cls._deserialize_fields(stored)
            unknown_keys = set(model.feature_keys).difference(known_feature_keys)
            is_valid = model._has_valid_parameters()
        except (LookupError, TypeError, ValueError) as error:
            raise UnreadableModelError(f"Its stored form is damaged ({error!r}).") from error
        if unknown_keys:
            raise OutdatedModelError(
                f"It needs a measure that we do not take: {unknown_keys.pop()}."
            )
        if not is_valid:
            raise UnreadableModelError("Its stored form is damaged (a number is out of range).")
        return model

    @classmethod
    def _deserialize_fields(cls, stored: Mapping[str, Any]) -> Model:
        parameters = np.array([row[1:] for row in stored["features"]], float)
        if "embedding" in stored:
            embedding_parameters = array_from_json(stored["embedding"]).reshape(EMBEDDING_SIZE, 3)
            parameters = np.vstack([parameters, embedding_parameters])
        means, standard_deviations, weights = parameters.T.copy()
        calibration = kernel_correction = median_outlier_score = None
        if CALIBRATION_KEY in stored:
            calibration = PiecewiseCalibration.from_json(stored[CALIBRATION_KEY])
        if KERNEL_CORRECTION_KEY in stored:
            kernel_correction = KernelCorrection.from_json(stored[KERNEL_CORRECTION_KEY])
        if MEDIAN_OUTLIER_SCORE_KEY in stored:
            median_outlier_score = float(stored[MEDIAN_OUTLIER_SCORE_KEY])
        return cls(
            parser=stored["parser"],
            feature_keys=tuple(row[0] for row in stored["features"]),
            means=means,
            standard_deviations=standard_deviations,
            weights=weights,
            intercept=float(stored["intercept"]),
            margin=float(stored["margin"]),
            calibration=calibration,
            kernel_correction=kernel_correction,
            median_outlier_score=median_outlier_score,
            encoder_id=stored.get(ENCODER_KEY),
            rater_margin=float(stored.get(RATER_MARGIN_KEY, 0)),
        )

    def _has_valid_parameters(self) -> bool:
        """Return whether the parameters are finite and the divisors are non-zero.

        The sample prediction propagates any NaN, and raises ValueError if the shapes do not match.
        """
        sample_prediction = self.predict_from_z_scores(np.ones((1, len(self.weights))))
        divisors = np.append(
            self.standard_deviations,
            1 if self.median_outlier_score is None else self.median_outlier_score,
        )
        values = np.concatenate(
            [sample_prediction, self.means, divisors, [self.margin, self.rater_margin]]
        )
        return bool(np.isfinite(values).all() and divisors.all())


def predict_unless_rejected(
    model: Model | None, texts: Sequence[AnalysedText]
) -> list[Prediction | None]:
    """Return a prediction per text, with None if the text is rejected or `model` is None."""
    predictions = iter(
        model.predict([text for text in texts if not text.rejection_reason]) if model else ()
    )
    return [None if text.rejection_reason else next(predictions, None) for text in texts]


def build_input_matrix(
    rows: Sequence[ModelInput], keys: Sequence[str], include_embedding: bool
) -> FloatArray:
    """Return a matrix with a column per key, then embedding columns if `include_embedding`."""
    features = build_feature_matrix((row.features for row in rows), keys)
    return np.hstack([features, build_embedding_matrix(rows)]) if include_embedding else features


def compute_clipped_z_scores(
    matrix: FloatArray, means: FloatArray, standard_deviations: FloatArray
) -> FloatArray:
    """Standardise each column of `matrix`, replace NaN with 0, and clip outliers."""
    z_scores = (matrix - means) / standard_deviations
    return np.where(np.isnan(z_scores), 0, z_scores).clip(-MAX_Z_SCORE, MAX_Z_SCORE)


def compute_length_factors(rows: Sequence[ModelInput]) -> FloatArray:
    """Return each row's interval width relative to that of a very long text.

    length factor = sqrt(1 + SAMPLING_ERROR_WORD_COUNT / word count)
    """
    word_counts = build_feature_matrix((row.features for row in rows), ["words"])[:, 0]
    return np.sqrt(1 + SAMPLING_ERROR_WORD_COUNT / word_counts)


def compute_outlier_scores(rows: Sequence[ModelInput], z_scores: FloatArray) -> FloatArray:
    """Return each row's RMS of `z_scores`, divided by its length factor."""
    outlier_scores: FloatArray = np.sqrt((z_scores**2).mean(axis=1)) / compute_length_factors(rows)
    return outlier_scores
