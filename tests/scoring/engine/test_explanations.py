"""Tests the reasons given for a prediction."""

import numpy as np
import pytest

from scoring.engine.explanations import explain_prediction
from scoring.engine.languages.english.definition import FEATURE_GROUPS, LANGUAGE
from scoring.engine.ml.dataset import Example
from scoring.engine.ml.model import Model
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.training import get_production_feature_keys
from scoring.inference.pipeline import load_analyser
from tests.support.factories import SAMPLE_TEXTS

# Long sentences and easy vocabulary.
EXAMPLE = Example("", {"words_per_sentence": 30, "lexicon_above_B1": 0.02}, 0)


def make_model(length_weight, vocabulary_weight):
    weights = np.array([length_weight, vocabulary_weight])
    return Model(
        None, tuple(EXAMPLE.features), np.array([15, 0.12]), np.array([5, 0.1]), weights, 3, 1
    )


def test_explain_prediction_orders_reasons_by_contribution():
    reasons = explain_prediction(make_model(0.1, 0.5), EXAMPLE, FEATURE_GROUPS)
    assert [reason.sentence for reason in reasons] == [
        "The vocabulary is everyday: 2% of the content words are above B1.",
        "The sentences are long: 30 words on average.",
    ]
    reasons = explain_prediction(make_model(0.5, 0.5), EXAMPLE, FEATURE_GROUPS)
    assert "sentences" in reasons[0].sentence


def test_explain_prediction_omits_features_with_zero_or_negative_weight():
    assert explain_prediction(make_model(0, -0.5), EXAMPLE, FEATURE_GROUPS) == []


@pytest.mark.parametrize(
    ("inversion_rate", "weight", "expected_sentences"),
    [(1, 0.1, ["It uses advanced grammar."]), (1, -0.1, []), (0, -0.1, [])],
    ids=["present", "lowers the prediction", "absent"],
)
def test_disjunctive_group_needs_one_high_feature(inversion_rate, weight, expected_sentences):
    example = Example("", {"pattern_wish": 0, "pattern_inversion": inversion_rate}, 0)
    model = Model(
        None, tuple(example.features), np.full(2, 0.1), np.ones(2), np.full(2, weight), 3, 1
    )
    reasons = explain_prediction(model, example, FEATURE_GROUPS)
    assert [reason.sentence for reason in reasons] == expected_sentences


def test_feature_groups_contain_only_production_features():
    assert {key for group in FEATURE_GROUPS for key in group.keys} <= set(
        get_production_feature_keys(LANGUAGE)
    )


def test_pretrained_model_gives_three_or_four_reasons_consistent_with_difficulty():
    model = load_pretrained_model("en", "spacy").model
    reasons_by_text = [
        explain_prediction(model, measurement, FEATURE_GROUPS)
        for measurement in load_analyser().analyse_texts(SAMPLE_TEXTS)
    ]
    assert {len(reasons) for reasons in reasons_by_text} <= {3, 4}
    assert all(reason.contribution < 0 for reason in reasons_by_text[0])
    assert all(reason.contribution > 0 for reason in reasons_by_text[-2])
