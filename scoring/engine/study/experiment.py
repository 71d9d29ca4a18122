"""Runs the English readability paper's experiment: cross-validates every model on the same folds.

Targets and predictions are difficulties.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.engine.core.features import Feature, FloatArray
from scoring.engine.core.progress import ProgressCallback, ignore_progress
from scoring.engine.languages.base import LanguageSpec
from scoring.engine.ml.cross_validation import FOLD_COUNT, Split, predict_held_out
from scoring.engine.ml.dataset import (
    Example,
    Indices,
    TooFewExamplesError,
    TrainedModel,
    build_example_matrix,
    compute_group_ids,
    get_targets,
    split_folds,
    validate_dataset_size,
)
from scoring.engine.ml.metrics import Metrics, compute_metrics
from scoring.engine.study import svr
from scoring.engine.study.feature_sets import (
    MODEL_NAMES,
    build_feature_sets,
    get_paper_feature_keys,
)
from scoring.engine.study.sampling import sample_rows
from scoring.engine.training import fit_and_predict

LevelLookup = Callable[[float], object]

MIN_TRAIN_SIZE = 5


@dataclass(frozen=True)
class CrossValidationResult:
    targets: FloatArray
    predictions: dict[str, FloatArray]  # out-of-fold, by model key
    fold_count: int
    used_pretrained_model: bool

    def compute_metrics(
        self, units_per_difficulty: float, get_level: LevelLookup
    ) -> dict[str, Metrics]:
        """Return each model's metrics. See `compute_scaled_metrics` for the parameters."""
        return {
            model_key: compute_scaled_metrics(
                units_per_difficulty, self.targets, predictions, get_level
            )
            for model_key, predictions in self.predictions.items()
        }


def compute_scaled_metrics(
    units_per_difficulty: float,
    targets: FloatArray,
    predictions: FloatArray,
    get_level: LevelLookup,
) -> Metrics:
    """Return the metrics, with MAE and RMSE multiplied by `units_per_difficulty`.

    `get_level` maps a difficulty to its level.
    """
    metrics = compute_metrics(targets, predictions, get_level)
    metrics["mae"] *= units_per_difficulty
    metrics["rmse"] *= units_per_difficulty
    return metrics


def cross_validate_models(
    examples: Sequence[Example],
    language: LanguageSpec,
    parser: str,
    pretrained_model: TrainedModel | None,
    train_size: int | None = None,
    report_progress: ProgressCallback = ignore_progress,
    *,
    clip_predictions: bool = True,
) -> CrossValidationResult:
    """Return the out-of-fold predictions of each model in MODEL_NAMES.

    `train_size`, if given, limits each fold's training set to a sample of that size.
    `clip_predictions` limits each fold's predictions to the range of its training targets.
    """
    validate_dataset_size(examples)
    targets = get_targets(examples)
    splits = _build_splits(compute_group_ids(examples), train_size)
    # A pretrained model that was trained on `examples` would leak their targets into every fold.
    has_leakage = pretrained_model is not None and any(
        example.key in pretrained_model.held_out_predictions for example in examples
    )
    base = None if has_leakage else pretrained_model

    def predict_all_models(
        training_examples: Sequence[Example], test_examples: Sequence[Example]
    ) -> FloatArray:
        predictions_by_model = dict(
            _iter_model_predictions(training_examples, test_examples, language, parser, base)
        )
        columns = np.column_stack([predictions_by_model[model_key] for model_key in MODEL_NAMES])
        if not clip_predictions:
            return columns
        training_targets = get_targets(training_examples)
        return np.clip(columns, training_targets.min(), training_targets.max())

    columns = predict_held_out(examples, predict_all_models, splits, report_progress).T
    predictions = dict(zip(MODEL_NAMES, columns, strict=True))
    return CrossValidationResult(
        targets, predictions, len(splits), used_pretrained_model=base is not None
    )


def rank_features(
    examples: Sequence[Example], language: LanguageSpec
) -> list[tuple[Feature, float]]:
    """Return the `in_paper` features and their correlations with the target, strongest first.

    The ranking uses all `examples`, so it is for display only: no model uses it.
    """
    keys = get_paper_feature_keys(language)
    ranked_columns = svr.rank_columns(build_example_matrix(examples, keys), get_targets(examples))
    return [
        (language.catalogue[keys[column]], correlation) for column, correlation in ranked_columns
    ]


def _build_splits(group_ids: Indices, train_size: int | None) -> list[Split]:
    splits = list(split_folds(group_ids, FOLD_COUNT))
    if train_size is None:
        return splits
    max_train_size = min(len(training_indices) for training_indices, _ in splits)
    if not MIN_TRAIN_SIZE <= train_size <= max_train_size:
        raise TooFewExamplesError(
            f"Cannot train on {train_size} texts: a model needs at least {MIN_TRAIN_SIZE}, "
            f"and one fold leaves only {max_train_size} of these {len(group_ids)} to train on."
        )
    return [
        (training_indices[sample_rows(group_ids[training_indices], train_size)], test_indices)
        for training_indices, test_indices in splits
    ]


def _iter_model_predictions(
    training_examples: Sequence[Example],
    test_examples: Sequence[Example],
    language: LanguageSpec,
    parser: str,
    base: TrainedModel | None,
) -> Iterator[tuple[str, FloatArray]]:
    """Fit each model on `training_examples`, and yield its key and its test predictions."""
    targets, group_ids = get_targets(training_examples), compute_group_ids(training_examples)

    def predict_from_features(
        keys: Sequence[str], feature_fractions: Sequence[float]
    ) -> FloatArray:
        training_inputs = build_example_matrix(training_examples, keys)
        test_inputs = build_example_matrix(test_examples, keys)
        return svr.predict_with_svr(
            training_inputs, targets, group_ids, test_inputs, feature_fractions
        )

    yield "mean", np.full(len(test_examples), targets.mean())
    for model_key, keys in build_feature_sets(language).items():
        yield model_key, predict_from_features(keys, svr.FULL_FEATURE_FRACTIONS)
    yield (
        "selected",
        predict_from_features(get_paper_feature_keys(language), svr.PRUNED_FEATURE_FRACTIONS),
    )
    yield "production", fit_and_predict(training_examples, test_examples, language, parser, base)
