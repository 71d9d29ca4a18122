"""Tests the English readability paper's experiment on synthetic examples."""

from dataclasses import replace

import numpy as np
import pytest

from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.ml.dataset import Example, TooFewExamplesError, compute_group_ids, split_folds
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.study import experiment
from scoring.engine.study.experiment import cross_validate_models, rank_features
from scoring.engine.study.feature_sets import get_paper_feature_keys
from scoring.engine.study.sampling import sample_rows

PRETRAINED_MODEL = load_pretrained_model("en", "spacy")
PAPER_KEYS = get_paper_feature_keys(LANGUAGE)
TEST_FOLD_COUNT = 4


@pytest.fixture(autouse=True)
def reduced_fold_count(monkeypatch):
    monkeypatch.setattr(experiment, "FOLD_COUNT", TEST_FOLD_COUNT)


def make_examples(count, **weights):
    """Return examples with random features. The target is linear in `weights`, plus noise."""
    rng = np.random.default_rng(0)
    examples = []
    for index in range(count):
        features = {key: rng.normal() for key in [*PAPER_KEYS, "mean_zipf"]}
        target = (
            3 + rng.normal(0, 0.3) + sum(features[key] * weight for key, weight in weights.items())
        )
        examples.append(Example(str(index), features, target))
    return examples


def run_cross_validation(examples, pretrained_model=PRETRAINED_MODEL, **options):
    return cross_validate_models(examples, LANGUAGE, "spacy", pretrained_model, **options)


def get_mae_by_model(result):
    return {model: metrics["mae"] for model, metrics in result.compute_metrics(1, round).items()}


def test_only_models_with_informative_feature_beat_mean():
    mae = get_mae_by_model(run_cross_validation(make_examples(160, average_depth=1)))
    improved_models = {model for model in mae if mae[model] < 0.8 * mae["mean"]}
    assert improved_models - {"production"} == {"syntax", "all", "selected"}
    assert mae["selected"] < mae["all"]


def test_paper_models_exclude_features_not_in_paper():
    mae = get_mae_by_model(run_cross_validation(make_examples(80, mean_zipf=1)))
    assert min(mae["vocabulary"], mae["all"], mae["selected"]) > 0.9 * mae["mean"]


def test_no_model_beats_mean_on_noise():
    mae = get_mae_by_model(run_cross_validation(make_examples(40)))
    assert min(mae.values()) > 0.9 * mae["mean"]


def test_fold_predictions_are_independent_of_fold_targets():
    examples = make_examples(40, fog=1)
    _, test_indices = next(split_folds(compute_group_ids(examples), TEST_FOLD_COUNT))
    relabelled = [
        example._replace(target=99) if index in test_indices else example
        for index, example in enumerate(examples)
    ]
    original_predictions, relabelled_predictions = (
        run_cross_validation(examples).predictions,
        run_cross_validation(relabelled).predictions,
    )
    for model in original_predictions:
        np.testing.assert_array_equal(
            original_predictions[model][test_indices], relabelled_predictions[model][test_indices]
        )


def test_duplicates_in_one_group_do_not_leak_targets():
    duplicates = [
        example._replace(checksum=f"{example.checksum}{suffix}", group=example.checksum)
        for example in make_examples(30)
        for suffix in "abc"
    ]
    mae = get_mae_by_model(run_cross_validation(duplicates))
    assert mae["all"] > 0.8 * mae["mean"]


def test_predictions_are_clipped_to_training_target_range():
    examples = [
        example._replace(target=float(example.features["fog"] > 0)) for example in make_examples(40)
    ]
    predictions = np.array(list(run_cross_validation(examples).predictions.values()))
    assert (predictions.min(), predictions.max()) == (0, 1)


def test_pretrained_model_with_leakage_is_not_used():
    examples = make_examples(20, fog=1)
    without_leakage, with_leakage = (
        run_cross_validation(examples),
        run_cross_validation(
            examples, replace(PRETRAINED_MODEL, held_out_predictions={examples[0].key: 3})
        ),
    )
    assert (without_leakage.used_pretrained_model, with_leakage.used_pretrained_model) == (
        True,
        False,
    )
    assert (
        get_mae_by_model(without_leakage)["production"]
        != get_mae_by_model(with_leakage)["production"]
    )


@pytest.mark.filterwarnings("error")
def test_cross_validation_handles_undefined_features_and_constant_targets():
    examples = [example._replace(features={"words": 30}, target=3) for example in make_examples(20)]
    assert max(get_mae_by_model(run_cross_validation(examples)).values()) == 0


def test_train_size_limits_training_set_but_not_test_set():
    examples = make_examples(120, average_depth=1)
    limited_result = run_cross_validation(examples, train_size=8)
    assert len(limited_result.predictions["syntax"]) == 120
    assert (
        get_mae_by_model(limited_result)["syntax"]
        > 1.2 * get_mae_by_model(run_cross_validation(examples))["syntax"]
    )


@pytest.mark.parametrize("size", [-1, 4, 16])
def test_invalid_train_size_error_states_valid_range(size):
    with pytest.raises(TooFewExamplesError, match=r"at least 5, .* only 15 of these 20"):
        run_cross_validation(make_examples(20), train_size=size)


def test_sample_rows_is_deterministic_and_spans_two_groups():
    group_ids = np.array([0] * 999 + [1])
    row_indices = sample_rows(group_ids, 5)
    assert (len(set(row_indices)), set(group_ids[row_indices])) == (5, {0, 1})
    assert list(row_indices) == list(sample_rows(group_ids, 5))


def test_rank_features_orders_by_absolute_correlation():
    (first_feature, first_correlation), (second_feature, second_correlation), *_ = rank_features(
        make_examples(200, flesch=-2, lix=1), LANGUAGE
    )
    assert (first_feature.key, second_feature.key) == ("flesch", "lix")
    assert first_correlation < 0 < second_correlation
