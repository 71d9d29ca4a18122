"""The Russian readability paper's study: which features predict grade, and whether syntax helps.

The TypedDicts are the JSON schema of its results: their keys are stored, and printed by `evaluate`.
Each model selects its features on its own training examples.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypedDict

import numpy as np

from scoring.engine.core.features import FloatArray
from scoring.engine.languages.russian.feature_selection import (
    CORRELATION_THRESHOLD,
    MODEL_NAMES,
    SYNTACTIC_KEYS,
    FeatureSelection,
)
from scoring.engine.languages.russian.features.catalogue import CATALOGUE
from scoring.engine.ml import least_squares
from scoring.engine.ml.cross_validation import (
    Split,
    concatenate_test_indices,
    predict_held_out,
    split_examples,
)
from scoring.engine.ml.dataset import Example, compute_group_ids, get_targets, validate_dataset_size

# With fewer, a regression on two features fits every example exactly.
MIN_TRAINING_EXAMPLE_COUNT = 4


class Correlation(TypedDict):
    key: str
    name: str
    is_syntactic: bool
    correlation: float
    passes_cut: bool  # the absolute correlation exceeds CORRELATION_THRESHOLD


class TrialResult(TypedDict):
    mse: float
    r2: float | None  # None if the test texts are all of one grade
    features: list[str]  # names, the most frequently selected across folds first


class ModelResults(TypedDict):
    key: str
    name: str
    results: list[TrialResult]  # one for each of the study's trials


class RussianStudyResult(TypedDict):
    cut: float  # the stored name of CORRELATION_THRESHOLD
    correlations: list[Correlation]  # strongest first; over all texts, for display only
    cut_was_relaxed: bool  # too few syntactic features passed, so the strongest were used
    clusters: list[list[str]]  # names of correlated syntactic features; for display only
    trials: list[str]
    models: list[ModelResults]


class Trial(NamedTuple):
    name: str
    splits: list[Split]  # their errors are pooled


def run_study(examples: Sequence[Example], collections: Sequence[str]) -> RussianStudyResult:
    """Run the study. `collections` names each example's collection, or has "" for none."""
    trials = _build_cross_collection_trials(examples, collections) or [
        _build_cross_validation_trial(examples)
    ]
    results = [_run_trial(trial, examples) for trial in trials]
    selection = FeatureSelection(examples)
    return {
        "cut": CORRELATION_THRESHOLD,
        "correlations": [
            _serialize_correlation(key, correlation)
            for key, correlation in selection.correlations.items()
        ],
        "cut_was_relaxed": selection.is_threshold_relaxed,
        "clusters": [_get_feature_names(cluster) for cluster in selection.cluster_features()],
        "trials": [trial.name for trial in trials],
        "models": [
            {"key": model_key, "name": name, "results": [result[model_key] for result in results]}
            for model_key, name in MODEL_NAMES.items()
            if all(result[model_key]["features"] for result in results)
        ],
    }


def _serialize_correlation(feature_key: str, correlation: float) -> Correlation:
    return {
        "key": feature_key,
        "name": CATALOGUE[feature_key].name,
        "is_syntactic": feature_key in SYNTACTIC_KEYS,
        "correlation": correlation,
        "passes_cut": abs(correlation) > CORRELATION_THRESHOLD,
    }


def _serialize_result(
    targets: FloatArray, predictions: FloatArray, key_counts: Counter[str]
) -> TrialResult:
    """Return one model's result. `key_counts` counts the splits that selected each feature."""
    mse = float(np.mean((targets - predictions) ** 2))
    return {
        "mse": mse,
        "r2": float(1 - mse / targets.var()) if np.ptp(targets) else None,
        "features": _get_feature_names(key for key, _ in key_counts.most_common()),
    }


def _get_feature_names(feature_keys: Iterable[str]) -> list[str]:
    return [CATALOGUE[key].name for key in feature_keys]


def _build_cross_collection_trials(
    examples: Sequence[Example], collections: Sequence[str]
) -> list[Trial]:
    """Return two trials that train on one collection and test on the other.

    Return [] unless there are exactly two collections, each with enough training examples.
    """
    collection_names = sorted(set(collections))
    if len(collection_names) != 2 or "" in collection_names:
        return []
    group_ids = compute_group_ids(examples)
    trials = []
    for training_collection, test_collection in (collection_names, collection_names[::-1]):
        is_test = np.array(collections) == test_collection
        training_indices = np.flatnonzero(~np.isin(group_ids, group_ids[is_test]))
        if len(training_indices) < MIN_TRAINING_EXAMPLE_COUNT:
            return []
        name = f"Trained on {training_collection}, tested on {test_collection}"
        trials.append(Trial(name, [(training_indices, np.flatnonzero(is_test))]))
    return trials


def _build_cross_validation_trial(examples: Sequence[Example]) -> Trial:
    validate_dataset_size(examples)
    splits = split_examples(examples)
    return Trial(f"{len(splits)}-fold cross-validation", splits)


def _run_trial(trial: Trial, examples: Sequence[Example]) -> dict[str, TrialResult]:
    """Return each model's result, with its errors pooled over the splits of `trial`."""
    key_counts: dict[str, Counter[str]] = {model_key: Counter() for model_key in MODEL_NAMES}

    def predict_all_models(
        training_examples: Sequence[Example], test_examples: Sequence[Example]
    ) -> FloatArray:
        keys_by_model = FeatureSelection(training_examples).build_feature_sets()
        for model_key, keys in keys_by_model.items():
            key_counts[model_key].update(keys)
        return np.column_stack(
            [
                least_squares.predict_with_least_squares(
                    training_examples, test_examples, keys_by_model[model_key]
                )
                for model_key in MODEL_NAMES
            ]
        )

    test_indices = concatenate_test_indices(trial.splits)
    targets = get_targets(examples)[test_indices]
    columns = predict_held_out(examples, predict_all_models, trial.splits)[test_indices].T
    return {
        model_key: _serialize_result(targets, predictions, key_counts[model_key])
        for model_key, predictions in zip(MODEL_NAMES, columns, strict=True)
    }
