"""Out-of-fold prediction, shared by training, model comparison and feature experiments."""

from collections.abc import Callable, Sequence

import numpy as np

from scoring.engine.core.features import FloatArray
from scoring.engine.core.progress import ProgressCallback, ignore_progress
from scoring.engine.ml.dataset import Example, Indices, compute_group_ids, split_folds

FOLD_COUNT = 10

# Takes training examples and test examples, and returns a row of predictions per test example.
type Predictor = Callable[[Sequence[Example], Sequence[Example]], FloatArray]
type Split = tuple[Indices, Indices]  # training indices and test indices


def split_examples(examples: Sequence[Example], fold_count: int = FOLD_COUNT) -> list[Split]:
    """Return at most `fold_count` splits of `examples`, keeping each group on one side."""
    return list(split_folds(compute_group_ids(examples), fold_count))


def predict_held_out(
    examples: Sequence[Example],
    predict: Predictor,
    splits: Sequence[Split] | None = None,
    report_progress: ProgressCallback = ignore_progress,
) -> FloatArray:
    """Call `predict` on each of `splits`, and return its rows in the order of `examples`.

    `splits` defaults to `split_examples(examples)`. An example that is in no test set gets NaN.
    """
    if splits is None:
        splits = split_examples(examples)
    split_predictions = []
    for done_count, (training_indices, test_indices) in enumerate(splits):
        report_progress(done_count, len(splits))
        training_examples = [examples[index] for index in training_indices]
        test_examples = [examples[index] for index in test_indices]
        split_predictions.append(predict(training_examples, test_examples))
    report_progress(len(splits), len(splits))

    rows = np.concatenate(split_predictions)
    predictions = np.full((len(examples), *rows.shape[1:]), np.nan)
    predictions[concatenate_test_indices(splits)] = rows
    return predictions


def concatenate_test_indices(splits: Sequence[Split]) -> Indices:
    """Return the test indices of all `splits`, in split order."""
    return np.concatenate([test_indices for _, test_indices in splits])
