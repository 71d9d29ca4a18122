"""Tests for the coverage features, and for those that weight phrases and grammar by level."""

import pytest

from scoring.engine.languages.english.features import coverage, grammar_points, phrases


def test_coverage_counts_names_as_known(parse_text):
    values = coverage.compute_features(parse_text("Amina and Noor see a zqxvolp in the big house."))
    assert values["coverage_90"] < 1.5
    assert values["coverage_95"] == 6.4
    assert values["unknown_at_B2"] ** 2 == pytest.approx(1 / 10)


@pytest.mark.parametrize(
    ("module", "key", "easy_text", "hard_text"),
    [
        (phrases, "idiom_load", "We get up at six.", "They turn a blind eye."),
        (grammar_points, "grammar_load", "We walked to the shop.", "Never have I seen it."),
    ],
)
def test_load_rises_with_level(parse_text, module, key, easy_text, hard_text):
    assert module.compute_features(parse_text(easy_text))[key] < 0.1
    assert module.compute_features(parse_text(hard_text))[key] > 0.5
