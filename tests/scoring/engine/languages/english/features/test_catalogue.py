"""Tests that the feature catalogue and its flags are consistent with the computed values."""

import numpy as np
import pytest

from scoring.engine.core.document import Document
from scoring.engine.core.features import build_feature_matrix
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.languages.english.features import off_topic
from scoring.engine.languages.english.features.catalogue import CATALOGUE, compute_features
from scoring.inference.pipeline import load_analyser
from tests.support.factories import MEDIUM_TEXT

RANKS = WordRanks()


@pytest.fixture(scope="module")
def document(parse_text):
    return parse_text(MEDIUM_TEXT)


def test_computed_feature_keys_match_catalogue(document):
    assert load_analyser().measure_documents([document])[0].features.keys() == CATALOGUE.keys()
    assert compute_features(document, RANKS).keys() == CATALOGUE.keys() - {
        feature.key for feature in off_topic.FEATURES
    }


def test_feature_names_are_unique():
    assert len({feature.name for feature in CATALOGUE.values()}) == len(CATALOGUE)


def test_compute_features_excludes_proper_nouns_and_looks_up_lemmas(parse_text):
    document = parse_text("Amina visited Nairobi. Her sisters carried the biggest baskets.")
    values = compute_features(
        document, WordRanks(["the", "her", "visit", "sister", "carry", "big", "basket"])
    )
    assert values["rank_to_1000"] == 1
    assert (
        values["unfamiliar_word_share"]
        == values["complex_words"]
        == values["lexicon_above_B1"]
        == 0
    )


def test_repeating_text_changes_only_length_dependent_features(document):
    original_values = compute_features(document, RANKS)
    repeated_values = compute_features(Document(document.sentences * 2), RANKS)
    changed_keys = {
        key
        for key in original_values
        if repeated_values[key] != pytest.approx(original_values[key], rel=0.02)
    }
    assert "type_token_ratio" in changed_keys
    assert all(CATALOGUE[key].depends_on_length for key in changed_keys)


def test_custom_frequency_list_changes_only_list_dependent_features(document):
    default_values = compute_features(document, RANKS)
    custom_values = compute_features(document, WordRanks(["the"]))
    changed_keys = {key for key in default_values if custom_values[key] != default_values[key]}
    assert "rank_unknown" in changed_keys
    assert all(CATALOGUE[key].depends_on_frequency_list for key in changed_keys)


def test_undefined_feature_is_omitted_and_nan_in_matrix():
    values = compute_features(Document(()), RANKS)
    assert "flesch" not in values
    np.testing.assert_equal(build_feature_matrix([values], ["words", "flesch"]), [[0, np.nan]])
