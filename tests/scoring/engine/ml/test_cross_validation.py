"""Tests out-of-fold prediction."""

import numpy as np

from scoring.engine.ml.cross_validation import predict_held_out, split_examples
from scoring.engine.ml.dataset import Example, get_targets

EXAMPLES = [Example(str(index), {}, float(index), group=str(index // 2)) for index in range(8)]


def test_predict_held_out_never_trains_on_a_test_group():
    def predict(training_examples, test_examples):
        assert {example.group for example in training_examples}.isdisjoint(
            example.group for example in test_examples
        )
        return get_targets(test_examples)

    assert predict_held_out(EXAMPLES, predict).tolist() == list(range(8))


def test_predict_held_out_keeps_columns_and_fills_untested_rows_with_nan():
    def predict(training_examples, test_examples):
        return np.column_stack([get_targets(test_examples), -get_targets(test_examples)])

    predictions = predict_held_out(EXAMPLES[:3], predict, [(np.array([0]), np.array([2, 1]))])
    np.testing.assert_array_equal(predictions, [[np.nan, np.nan], [1, -1], [2, -2]])


def test_predict_held_out_reports_progress_per_split():
    calls = []
    predict_held_out(
        EXAMPLES,
        lambda training_examples, test_examples: get_targets(test_examples),
        split_examples(EXAMPLES, fold_count=2),
        report_progress=lambda done_count, total_count: calls.append((done_count, total_count)),
    )
    assert calls == [(0, 2), (1, 2), (2, 2)]
