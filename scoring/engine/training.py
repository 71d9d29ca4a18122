"""Trains the production model, and calibrates its prediction interval by cross-validation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scoring.engine.core.features import FloatArray
from scoring.engine.core.progress import ProgressCallback, ignore_progress
from scoring.engine.languages.base import LanguageSpec
from scoring.engine.ml.cross_validation import predict_held_out
from scoring.engine.ml.dataset import Example, TrainedModel, get_targets
from scoring.engine.ml.fitting import fit_model
from scoring.engine.ml.model import Model, compute_outlier_scores

INTERVAL_COVERAGE = 0.8
MIN_MEDIAN_OUTLIER_SCORE = 0.1


def get_production_feature_keys(
    language: LanguageSpec, *, parser_independent: bool = False
) -> list[str]:
    """Return the keys of the fast features that depend on neither text length nor frequency list.

    With `parser_independent`, also exclude the features that differ between parsers.
    """
    return [
        key
        for key, feature in language.catalogue.items()
        if not (feature.depends_on_length or feature.depends_on_frequency_list or feature.is_slow)
        and not (parser_independent and feature.depends_on_parser)
    ]


def train_model(
    examples: Sequence[Example],
    language: LanguageSpec,
    parser: str | None,
    base: TrainedModel | None = None,
    report_progress: ProgressCallback = ignore_progress,
) -> TrainedModel:
    """Fit a model on all `examples`, starting from `base` if given, and cross-validate it.

    Hyperparameters are tuned within each fold. If `parser` is None, the model uses only
    parser-independent features.
    """

    def predict(
        training_examples: Sequence[Example], test_examples: Sequence[Example]
    ) -> FloatArray:
        return fit_and_predict(training_examples, test_examples, language, parser, base)

    held_out_predictions = predict_held_out(
        examples,
        predict,
        report_progress=lambda done_count, total_count: report_progress(
            done_count, total_count + 1
        ),
    )
    model, _ = fit_model(
        examples, get_production_feature_keys(language, parser_independent=parser is None), base
    )
    trained = calibrate_interval(replace(model, parser=parser), examples, held_out_predictions)
    base_predictions = base.held_out_predictions if base else {}
    return TrainedModel(trained.model, {**base_predictions, **trained.held_out_predictions})


def fit_and_predict(
    training_examples: Sequence[Example],
    test_examples: Sequence[Example],
    language: LanguageSpec,
    parser: str | None,
    base: TrainedModel | None,
) -> FloatArray:
    """Fit the production model on `training_examples`, and predict `test_examples`."""
    model, base_sensitivity = fit_model(
        training_examples,
        get_production_feature_keys(language, parser_independent=parser is None),
        base,
    )
    predictions = model.predict_difficulties(test_examples)
    if base:
        # Remove the leakage from any test example that `base` was trained on.
        predictions += base_sensitivity * (
            base.predict_out_of_fold(test_examples) - base.model.predict_difficulties(test_examples)
        )
    return predictions


def calibrate_interval(
    model: Model, examples: Sequence[Example], held_out_predictions: FloatArray
) -> TrainedModel:
    """Set the margin of `model` from the errors of `held_out_predictions` on `examples`.

    The resulting intervals contain the proportion INTERVAL_COVERAGE of the targets.
    """
    z_scores = model.compute_z_scores(examples)
    median_outlier_score = max(
        float(np.median(compute_outlier_scores(examples, z_scores))), MIN_MEDIAN_OUTLIER_SCORE
    )
    model = replace(model, median_outlier_score=median_outlier_score)
    margin_factors = model.compute_margin_factors(examples, z_scores)
    errors = abs(held_out_predictions - get_targets(examples)) / margin_factors
    margin = float(np.quantile(errors, INTERVAL_COVERAGE, method="higher"))
    predictions_by_key = {
        example.key: round(float(prediction), 4)
        for example, prediction in zip(examples, held_out_predictions, strict=True)
    }
    return TrainedModel(replace(model, margin=margin), predictions_by_key)
