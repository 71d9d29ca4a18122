"""Tests the Russian features, computed from raw text."""

import pytest

from scoring.engine.languages.russian.features.catalogue import CATALOGUE
from tests.scoring.engine.languages.russian.helpers import (
    EASY_TEXT,
    HARD_TEXT,
    compute_russian_features,
)

# 11 words and 17 vowels.
SENTENCE = "Он не купил новый журнал, но мы читали книгу в классе."


def test_lexical_features_match_expected_counts():
    values = compute_russian_features(SENTENCE)
    expected = {"ru_asl": 11, "ru_asw": 17 / 11, "ru_nouns": 3, "ru_verbs": 2, "ru_adjectives": 1}
    expected |= {
        "ru_pronouns": 2,
        "ru_personal_pronouns": 2,
        "ru_negations": 1,
        "ru_connectives": 1,
    }
    expected["ru_fog"] = 206.836 - 1.52 * 11 - 65.14 * 17 / 11
    assert {key: values[key] for key in expected} == pytest.approx(expected, rel=1e-5)


def test_outlier_sentences_are_excluded_from_paper_features_only():
    values = compute_russian_features(f"Глава первая\n{'слово ' * 121}\n{f'{SENTENCE} ' * 12}")
    assert values["ru_asl"] == 11
    assert values["ru_words_per_sentence"] == pytest.approx((2 + 121 + 132) / 14, rel=1e-5)


@pytest.mark.parametrize("text", [EASY_TEXT, f"{EASY_TEXT} {SENTENCE}"])
def test_outlier_filter_keeps_text_of_mostly_short_sentences(text):
    values = compute_russian_features(text)
    assert values["ru_asl"] == values["ru_words_per_sentence"] < 5


def test_compute_features_covers_catalogue_and_only_counts_depend_on_length():
    text = f"{EASY_TEXT}\n{HARD_TEXT}\n"
    original_values, repeated_values = (
        compute_russian_features(text),
        compute_russian_features(text * 3),
    )
    assert original_values.keys() == CATALOGUE.keys()
    changed_keys = {
        key
        for key in original_values
        if original_values[key] != pytest.approx(repeated_values[key], rel=1e-5)
    }
    assert changed_keys == {key for key, feature in CATALOGUE.items() if feature.depends_on_length}
    assert changed_keys == {key for key in CATALOGUE if not key.startswith("ru_")}


def test_compute_features_ignores_yo_spelling():
    assert compute_russian_features(EASY_TEXT) == compute_russian_features(
        EASY_TEXT.replace("ё", "е")
    )


def test_academic_text_has_rarer_and_more_abstract_words():
    easy_values, hard_values = (
        compute_russian_features(EASY_TEXT),
        compute_russian_features(HARD_TEXT),
    )
    assert hard_values["ru_frequency"] < easy_values["ru_frequency"]
    for key in ("ru_above_B1", "ru_abstract_share", "ru_genitive_share", "ru_participle_share"):
        assert hard_values[key] > easy_values[key]


@pytest.mark.parametrize("text", ["", "12 34 56", "hello there"])
def test_compute_features_omits_undefined_features(text):
    assert "ru_frequency" not in compute_russian_features(text)
