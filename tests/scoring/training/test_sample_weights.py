"""Tests of the training weights computed from ratings."""

import pytest

from annotation.ratings.consensus import set_moderated_difficulty
from scoring.training.sample_weights import (
    MAX_SAMPLE_WEIGHT,
    compute_text_weights,
    compute_weights_from_ratings,
)
from tests.support.factories import CEFR_PARTITION, add_texts, rate_text


def test_weight_increases_with_agreement_and_decreases_with_disagreement():
    typical_ratings = {text_id: [3, 3, 4] for text_id in range(20)}
    weights = compute_weights_from_ratings(
        {**typical_ratings, "one": [3], "two": [3, 3], "five": [3] * 5, "dispute": [1, 5]}
    )
    assert weights["dispute"] < weights["one"] == 1
    assert 1 < weights["two"] < weights["five"] < MAX_SAMPLE_WEIGHT


def test_three_ratings_with_pooled_variance_have_weight_one_and_a_half():
    weights = compute_weights_from_ratings({text_id: [3, 3, 4] for text_id in range(50)})
    assert weights[0] == pytest.approx(1.5, abs=0.01)


def test_moderated_text_has_max_weight(db):
    disputed_text, moderated_text = add_texts(2)
    for text in (disputed_text, moderated_text):
        rate_text(text, "head", 1)
        rate_text(text, "deputy", 5)
    set_moderated_difficulty(moderated_text, 3)
    weights = compute_text_weights(CEFR_PARTITION)
    assert weights[disputed_text.pk] < weights[moderated_text.pk] == MAX_SAMPLE_WEIGHT
