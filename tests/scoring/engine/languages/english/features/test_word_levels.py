"""Tests for the CEFR level, Zipf frequency and MATTR features."""

from math import isnan

import pytest

from scoring.engine.languages.english.features.word_levels import compute_features
from tests.scoring.engine.languages.english.features.helpers import make_document

#         cat  basket  tariff  hypothesis
# level   1.2   2.5     4.5       4.5
# Zipf    4.78  4.07    3.49      3.87
DOCUMENT = make_document("The/DT cat/NN basket/NN of/IN Nairobi/NNP tariff/NN hypothesis/NN ./.")
EXPECTED_VALUES = {
    "lexicon_level": 3.175,  # 12.7 / 4
    "lexicon_above_A1": 3 / 4,
    "lexicon_above_A2": 3 / 4,
    "lexicon_above_B1": 2 / 4,
    "lexicon_above_B2": 2 / 4,
    "mean_zipf": 4.0525,  # 16.21 / 4
    "zipf_10": 3.49,
    "zipf_25": 3.49,  # the rarest one of four
    "zipf_50": 3.87,  # the rarest two
}


@pytest.mark.parametrize("key", EXPECTED_VALUES)
def test_word_level_feature_matches_expected_value(key):
    assert compute_features(DOCUMENT)[key] == pytest.approx(EXPECTED_VALUES[key])


def test_mattr_averages_25_word_windows():
    document = make_document("dog/NN " + "cat/NN " * 25)
    # The first window has two types and the second has one: (2/25 + 1/25) / 2.
    assert compute_features(document)["moving_variety"] == pytest.approx(0.06)


def test_features_are_nan_for_short_text_without_content_words():
    assert all(map(isnan, compute_features(make_document("Of/IN the/DT")).values()))
