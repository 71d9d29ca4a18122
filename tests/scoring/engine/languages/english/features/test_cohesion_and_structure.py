"""Tests for the structure, cohesion, grammar pattern, sentence level and MATTR features."""

from math import sqrt
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.languages.english.features import (
    cohesion,
    grammar_points,
    sentence_levels,
    structure,
    word_levels,
)
from tests.scoring.engine.languages.english.features.helpers import make_document


def test_structure_features_count_clauses_per_sentence(parse_text):
    values = structure.compute_features(parse_text("I left because it rained. We slept."))
    assert values["clauses_per_sentence"] == 1.5
    assert values["in_short_sentences"] == 1


def test_repetition_is_square_root_of_equal_pair_ratio():
    values = cohesion.compute_features(
        make_document("cats/NN/cat chase/VB", "a/DT cat/NN sleeps/VB")
    )
    assert values["repetition_10"] == pytest.approx(sqrt(1 / 6))
    assert values["sentence_overlap"] == 0.5
    assert values["content_share"] == 0.8


def test_pattern_features_are_rates_per_word(parse_text):
    values = grammar_points.compute_features(parse_text("The bridge was built here."))
    assert (values["pattern_passive"], values["pattern_will"]) == (0.2, 0)


def test_sentence_difficulty_increases_with_length_and_word_rarity(parse_text):
    short_difficulty, long_difficulty, rare_word_difficulty = (
        sentence_levels.compute_sentence_difficulties(
            parse_text(
                "The boy likes his new dog. "
                "The boy who lives next to us likes his new dog more than he likes the old one. "
                "The tribunal repudiates his spurious allegation."
            )
        )
    )
    assert short_difficulty + 0.3 < min(long_difficulty, rare_word_difficulty)


@given(st.lists(st.sampled_from(["cat", "dog", "tree", "house"]), min_size=25, max_size=90))
def test_repetition_and_mattr_match_brute_force(words):
    document = make_document(" ".join(f"{word}/NN" for word in words))
    pair_is_equal = [
        first == second
        for distance in range(1, 11)
        for first, second in zip(words, words[distance:], strict=False)
    ]
    type_token_ratios = [
        len(set(words[start : start + 25])) / 25 for start in range(len(words) - 24)
    ]
    assert cohesion.compute_features(document)["repetition_10"] == pytest.approx(
        sqrt(fmean(pair_is_equal))
    )
    assert word_levels.compute_features(document)["moving_variety"] == pytest.approx(
        fmean(type_token_ratios)
    )
