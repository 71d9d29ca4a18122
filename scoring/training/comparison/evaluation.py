"""Evaluates a candidate, the active model and the baselines on the same held-out texts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from annotation.scales import Scale
from scoring.engine.core.features import FloatArray
from scoring.engine.core.progress import ProgressCallback
from scoring.engine.languages import load_language
from scoring.engine.ml.cross_validation import Predictor, predict_held_out, split_examples
from scoring.engine.ml.dataset import Example, TrainedModel, compute_group_ids, get_targets
from scoring.engine.ml.metrics import Metrics
from scoring.engine.study.experiment import compute_scaled_metrics
from scoring.engine.study.sampling import sample_rows
from scoring.engine.training import fit_and_predict
from scoring.inference.pipeline import get_parser_name
from scoring.inference.registry import ActiveModel, get_pretrained_model
from scoring.training.comparison import baselines
from scoring.training.comparison.leakage import (
    find_leakage_free_indices,
    predict_out_of_fold_difficulties,
)
from scoring.training.comparison.level_changes import LevelChangesJson, compute_level_changes
from scoring.training.comparison.schema import ComparisonJson, LevelErrorsJson, RaterBaselineJson

# With fewer leakage-free texts than this, all texts are tested and the comparison is flagged.
MIN_TEST_TEXT_COUNT = 10
# The learning curve retrains on these fractions of the texts, skipping sizes outside the range.
LEARNING_CURVE_FRACTIONS = (1 / 8, 1 / 4, 1 / 2)
LEARNING_CURVE_SIZE_RANGE = range(5, 401)


class ModelComparison:
    """Evaluates models on the rated texts that are free of leakage. Errors are in levels."""

    def __init__(self, examples_by_id: Mapping[int, Example], active_model: ActiveModel) -> None:
        self.active_model = active_model
        self.partition = active_model.partition
        self.scale = self.partition.scale
        self.language = load_language(self.partition.language.code)
        self.examples = list(examples_by_id.values())
        leakage_free_indices = find_leakage_free_indices(active_model, self.examples)
        self.has_leakage = len(leakage_free_indices) < MIN_TEST_TEXT_COUNT
        self.test_indices = (
            np.arange(len(self.examples)) if self.has_leakage else leakage_free_indices
        )
        self.text_ids: list[int] = np.array(list(examples_by_id))[self.test_indices].tolist()
        self.targets = get_targets(self.examples)[self.test_indices]
        self.splits = split_examples(self.examples)

    def evaluate_candidate(
        self, candidate: TrainedModel, report_progress: ProgressCallback
    ) -> ComparisonJson:
        """Return the value of `ModelVersion.comparison` for `candidate`, under its stored keys."""
        candidate_predictions = candidate.predict_out_of_fold(self.examples)[self.test_indices]
        predictions_by_model = {
            "candidate": candidate_predictions,
            "formula": self._predict_held_out(
                partial(baselines.predict_with_formula, language=self.language)
            ),
            "commonest": self._predict_held_out(
                partial(baselines.predict_majority_level, scale=self.scale)
            ),
        }
        active_predictions = predict_out_of_fold_difficulties(self.active_model, self.examples)
        if active_predictions is not None:
            predictions_by_model["active"] = active_predictions[self.test_indices]
        metrics = {
            name: _compute_level_metrics(self.scale, self.targets, predictions)
            for name, predictions in predictions_by_model.items()
        }
        return {
            "active": metrics.get("active"),
            "candidate": metrics["candidate"],
            "formula": metrics["formula"],
            "commonest": metrics["commonest"],
            "active_name": self.active_model.name,
            "active_fingerprint": self.active_model.fingerprint,
            "left_out": len(self.examples) - len(self.test_indices),
            "is_flattering": self.has_leakage,
            "teachers": self._compute_rater_baseline(candidate_predictions),
            "levels": list(self._iter_level_errors(predictions_by_model)),
            "curve": list(self._iter_learning_curve(candidate_predictions, report_progress)),
            "changes": self._compute_level_changes(candidate),
        }

    def _compute_level_changes(self, candidate: TrainedModel) -> LevelChangesJson | None:
        if self.active_model.model is None:
            return None
        return compute_level_changes(self.partition, self.active_model.model, candidate.model)

    def _predict_held_out(self, predict: Predictor) -> FloatArray:
        return predict_held_out(self.examples, predict, self.splits)[self.test_indices]

    def _compute_mae(self, predictions: FloatArray) -> float:
        return _compute_level_metrics(self.scale, self.targets, predictions)["mae"]

    def _compute_rater_baseline(
        self, candidate_predictions: FloatArray
    ) -> RaterBaselineJson | None:
        """Compare raters with each other and with the candidate, on texts with several ratings."""
        leave_one_out_ratings = baselines.compute_leave_one_out_ratings(
            self.partition, set(self.text_ids)
        )
        if not leave_one_out_ratings:
            return None
        text_ids, ratings, other_ratings_means = np.array(leave_one_out_ratings).T
        has_multiple_ratings = np.isin(self.text_ids, text_ids)
        return {
            "metrics": _compute_level_metrics(self.scale, other_ratings_means, ratings),
            "texts": int(has_multiple_ratings.sum()),
            "candidate": _compute_level_metrics(
                self.scale,
                self.targets[has_multiple_ratings],
                candidate_predictions[has_multiple_ratings],
            ),
        }

    def _iter_level_errors(
        self, predictions_by_model: Mapping[str, FloatArray]
    ) -> Iterator[LevelErrorsJson]:
        """Yield each target level's errors by model, and its row of the confusion matrix."""
        target_levels = self._get_level_numbers(self.targets)
        predicted_levels = self._get_level_numbers(predictions_by_model["candidate"])
        for level_number in np.unique(target_levels).tolist():
            mask = target_levels == level_number
            targets = self.targets[mask]
            errors = {
                name: _compute_level_metrics(self.scale, targets, predictions[mask])["mae"]
                for name, predictions in predictions_by_model.items()
            }
            counts = np.bincount(predicted_levels[mask] - 1, minlength=len(self.scale.levels))
            yield {"number": level_number, "errors": errors, "placed": counts.tolist()}

    def _get_level_numbers(self, difficulties: FloatArray) -> NDArray[np.int64]:
        return np.array([self.scale.get_level(difficulty).number for difficulty in difficulties])

    def _iter_learning_curve(
        self, candidate_predictions: FloatArray, report_progress: ProgressCallback
    ) -> Iterator[tuple[int, float]]:
        """Yield (training set size, mean absolute error), up to a fold's full training set."""
        pretrained = get_pretrained_model(self.partition)
        parser_name = get_parser_name(self.language.code)

        def predict_from_sample(
            sample_size: int, training_examples: Sequence[Example], test_examples: Sequence[Example]
        ) -> FloatArray:
            indices = sample_rows(compute_group_ids(training_examples), sample_size)
            sample = [training_examples[index] for index in indices]
            return fit_and_predict(sample, test_examples, self.language, parser_name, pretrained)

        if pretrained:
            predictions = pretrained.predict_out_of_fold(self.examples)[self.test_indices]
            yield 0, self._compute_mae(predictions)
        full_size = round(np.mean([len(training_examples) for training_examples, _ in self.splits]))
        sizes = (round(fraction * full_size) for fraction in LEARNING_CURVE_FRACTIONS)
        sample_sizes = [size for size in sizes if size in LEARNING_CURVE_SIZE_RANGE]
        for completed_count, sample_size in enumerate(sample_sizes):
            report_progress(completed_count, len(sample_sizes))
            predictions = self._predict_held_out(partial(predict_from_sample, sample_size))
            yield sample_size, self._compute_mae(predictions)
        yield full_size, self._compute_mae(candidate_predictions)


def _compute_level_metrics(scale: Scale, targets: FloatArray, predictions: FloatArray) -> Metrics:
    return compute_scaled_metrics(1 / scale.level_width, targets, predictions, scale.get_level)
