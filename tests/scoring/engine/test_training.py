"""Tests model training, prediction intervals and model serialization on synthetic examples."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from scoring.engine.languages.english.definition import LANGUAGE
from scoring.engine.languages.english.features.catalogue import CATALOGUE
from scoring.engine.ml.dataset import (
    Example,
    TooFewExamplesError,
    get_targets,
    split_folds,
    validate_dataset_size,
)
from scoring.engine.ml.model import (
    KERNEL_CORRECTION_KEY,
    MEDIAN_OUTLIER_SCORE_KEY,
    Model,
    UnreadableModelError,
)
from scoring.engine.ml.serialization import pack_embedding
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.training import get_production_feature_keys, train_model

FEATURE_KEYS = get_production_feature_keys(LANGUAGE)[:20]


def make_examples(count, seed=0, shift=0, signal=1):
    """Return examples with random features, of which only the fog index predicts the target."""
    rng = np.random.default_rng(seed)
    examples = []
    for index in range(count):
        features = {key: rng.normal() for key in FEATURE_KEYS} | {"words": 300}
        target = 3 + shift + signal * features["fog"] + rng.normal(0, 0.3)
        examples.append(Example(f"{seed}-{index}", features, target))
    return examples


def compute_mae(trained, test_examples):
    return abs(trained.predict_out_of_fold(test_examples) - get_targets(test_examples)).mean()


@pytest.fixture(scope="module")
def base_model():
    return train_model(make_examples(300), LANGUAGE, "spacy")


def test_cross_validated_error_matches_test_error(base_model):
    assert compute_mae(base_model, make_examples(300)) == pytest.approx(
        compute_mae(base_model, make_examples(3000, 1)), abs=0.05
    )


def test_train_model_does_not_beat_mean_on_noise():
    noise_examples = make_examples(60, signal=0)
    baseline_mae = abs(get_targets(noise_examples) - get_targets(noise_examples).mean()).mean()
    assert (
        compute_mae(train_model(noise_examples, LANGUAGE, "spacy"), noise_examples)
        > 0.9 * baseline_mae
    )


def test_train_model_adapts_base_model_with_twenty_examples(base_model):
    school_examples, test_examples = make_examples(20, 2, shift=1), make_examples(300, 3, shift=1)
    assert compute_mae(base_model, test_examples) > 0.9
    assert compute_mae(train_model(school_examples, LANGUAGE, "spacy"), test_examples) > 0.45
    assert (
        compute_mae(train_model(school_examples, LANGUAGE, "spacy", base_model), test_examples)
        < 0.35
    )


def test_prediction_interval_covers_80_percent_of_test_targets(base_model):
    test_examples = make_examples(1000, 4)
    predictions = base_model.model.predict(test_examples)
    is_covered = [
        prediction.low <= example.target <= prediction.high
        for prediction, example in zip(predictions, test_examples, strict=True)
    ]
    assert 0.75 <= np.mean(is_covered) <= 0.85


def test_split_folds_separates_groups_and_tests_each_row_once():
    group_ids = np.arange(50) % 13
    splits = list(split_folds(group_ids, 10))
    assert all(
        not set(group_ids[training_indices]) & set(group_ids[test_indices])
        for training_indices, test_indices in splits
    )
    assert sorted(np.concatenate([test_indices for _, test_indices in splits])) == list(range(50))


def test_validate_dataset_size_rejects_too_few_texts_or_groups():
    validate_dataset_size(make_examples(20))
    with pytest.raises(TooFewExamplesError, match="Rate 1 more"):
        validate_dataset_size(make_examples(19))
    with pytest.raises(TooFewExamplesError, match="only 1 group"):
        validate_dataset_size([example._replace(group="all") for example in make_examples(20)])


def test_model_json_round_trip_preserves_predictions_and_fingerprint(base_model):
    restored_model = Model.from_json(
        json.loads(json.dumps(base_model.model.to_json())), LANGUAGE.catalogue
    )
    examples = make_examples(5)
    assert restored_model.predict(examples) == base_model.model.predict(examples)
    assert restored_model.fingerprint == base_model.model.fingerprint


@pytest.mark.parametrize(
    "invalid_fields",
    [
        {"format": 99},
        {"features": []},
        {"features": [["fog", 0, 0, 1]]},
        {"features": [["retired", 0, 1, 1]]},
        {"intercept": None},
        {MEDIAN_OUTLIER_SCORE_KEY: 0},
        {"embedding": {"dtype": "<f8", "shape": [1], "data": "AAAAAAAAAAA="}},
        {KERNEL_CORRECTION_KEY: {"axes": "?"}},
    ],
)
def test_model_from_json_rejects_invalid_data(base_model, invalid_fields):
    with pytest.raises(UnreadableModelError):
        Model.from_json(base_model.model.to_json() | invalid_fields, LANGUAGE.catalogue)


def test_pretrained_models_exclude_length_features_and_stanza_model_excludes_parser_features():
    assert not any(
        CATALOGUE[key].depends_on_length
        for key in load_pretrained_model("en", "spacy").model.feature_keys
    )
    assert not any(
        CATALOGUE[key].depends_on_parser
        for key in load_pretrained_model("en", "stanza").model.feature_keys
    )


def test_pretrained_model_uses_no_slow_feature():
    assert not any(
        CATALOGUE[key].is_slow for key in load_pretrained_model("en", "spacy").model.feature_keys
    )


def test_train_model_applies_example_weights():
    high_weight_examples = [example._replace(weight=2) for example in make_examples(30, 5)]
    low_weight_examples = [
        example._replace(weight=0.05) for example in make_examples(30, 6, shift=2)
    ]
    test_examples = make_examples(200, 7)
    weighted = train_model(high_weight_examples + low_weight_examples, LANGUAGE, "spacy")
    unweighted = train_model(
        [example._replace(weight=1) for example in high_weight_examples + low_weight_examples],
        LANGUAGE,
        "spacy",
    )
    assert compute_mae(weighted, test_examples) < 0.7 * compute_mae(unweighted, test_examples)


def test_train_model_on_one_level_preserves_base_predictions_at_other_levels(base_model):
    school_examples = [
        example._replace(target=3)
        for example in make_examples(400, 8)
        if abs(example.target - 3) < 0.5
    ]
    trained = train_model(school_examples, LANGUAGE, "spacy", base_model)
    test_examples = make_examples(600, 9)
    easy_examples, hard_examples = (
        [example for example in test_examples if example.target < 1.5],
        [example for example in test_examples if example.target > 4.5],
    )
    assert trained.model.predict_difficulties(easy_examples).mean() < 2
    assert trained.model.predict_difficulties(hard_examples).mean() > 4


def test_train_model_fits_nonlinear_target():
    def make_nonlinear_examples(seed):
        fog_examples = [
            example._replace(features={"fog": example.features["fog"], "words": 300})
            for example in make_examples(300, seed)
        ]
        return [
            example._replace(target=2 + abs(example.features["fog"])) for example in fog_examples
        ]

    trained = train_model(make_nonlinear_examples(10), LANGUAGE, "spacy")
    assert compute_mae(trained, make_nonlinear_examples(11)) < 0.25  # 0.48 for a linear fit


def test_embedding_weights_are_fitted_serialized_and_optional_at_prediction(base_model):
    rng = np.random.default_rng(0)
    direction = rng.normal(size=(3, 384))
    examples = [
        example._replace(
            target=example.target + offset,
            embedding=pack_embedding(offset * direction + rng.normal(size=direction.shape)),
        )
        for example, offset in zip(make_examples(160, 12), rng.normal(size=160), strict=True)
    ]
    trained = train_model(examples[:110], LANGUAGE, "spacy", base_model)
    assert compute_mae(trained, examples[110:]) < 0.5 * compute_mae(base_model, examples[110:])

    restored_model = Model.from_json(
        json.loads(json.dumps(trained.model.to_json())), LANGUAGE.catalogue
    )
    np.testing.assert_allclose(restored_model.predict(examples), trained.model.predict(examples))
    assert np.isfinite(restored_model.predict([Example("", {"words": 50}, 0)])).all()


def test_prediction_interval_widens_for_short_text_and_outlier(base_model):
    def compute_interval_width(features):
        (prediction,) = base_model.model.predict([Example("", features, 0)])
        return prediction.high - prediction.low

    typical_features = make_examples(1)[0].features
    assert compute_interval_width(typical_features | {"words": 30}) > 1.4 * compute_interval_width(
        typical_features
    )
    assert compute_interval_width(
        typical_features | dict.fromkeys(FEATURE_KEYS, 3)
    ) > 1.4 * compute_interval_width(typical_features)


def test_rater_margin_widens_interval_and_is_serialized(base_model):
    model = replace(base_model.model, margin=0, rater_margin=0.6)
    restored_model = Model.from_json(model.to_json(), LANGUAGE.catalogue)
    (prediction,) = restored_model.predict(make_examples(1))
    assert prediction.high - prediction.low == pytest.approx(1.2)


def test_small_offset_in_one_genre_does_not_move_another():
    def make_genre_examples(count, seed, genre_value, shift):
        return [
            example._replace(features=example.features | dict.fromkeys(genre_keys, genre_value))
            for example in make_examples(count, seed, shift)
        ]

    # A pretrained model has no kernel correction, which needs 100 examples.
    base_model = train_model(make_examples(99), LANGUAGE, "spacy")
    genre_keys = [key for key in FEATURE_KEYS[-8:] if key != "fog"]
    trained = train_model(make_genre_examples(25, 13, 1.5, 0.3), LANGUAGE, "spacy", base_model)
    other_examples = make_genre_examples(200, 14, 0, 0)
    changes = trained.predict_out_of_fold(other_examples) - base_model.predict_out_of_fold(
        other_examples
    )
    assert abs(changes.mean()) < 0.15


def test_format_1_model_keeps_prediction_and_fingerprint():
    stored = json.loads(Path(__file__).with_name("model-format-1.json").read_text())
    model = Model.from_json(stored["model"], [key for key, *_ in stored["model"]["features"]])
    (prediction,) = model.predict([Example("", stored["features"], 0)])
    assert prediction == pytest.approx(stored["prediction"])
    assert model.fingerprint == stored["fingerprint"]
