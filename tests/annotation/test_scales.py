"""Tests for scale conversion and level lookup."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.scales import CEFR, ESL, RU_GRADE, find_scale_and_level


@given(st.floats(0, 7))
def test_esl_and_cefr_convert_linearly(cefr_value):
    assert ESL.to_value(CEFR.to_difficulty(cefr_value)) == pytest.approx(
        10 + 25 * (cefr_value - 1.8)
    )


@pytest.mark.parametrize(
    ("scale", "value", "expected_name"),
    [
        (ESL, 0, "Elementary"),
        (ESL, 20, "Lower Intermediate"),
        (ESL, 40, "Intermediate"),
        (ESL, 60, "Upper Intermediate"),
        (ESL, 80, "Advanced"),
        (CEFR, 2.5, "B1"),
        (CEFR, 3.5, "B2"),
    ],
)
def test_get_level_rounds_midpoint_up(scale, value, expected_name):
    assert scale.get_level(scale.to_difficulty(value)).name == expected_name
    assert scale.get_level(scale.to_difficulty(value - 0.001)).name != expected_name


@given(st.sampled_from([ESL, CEFR]), st.integers(-20, 100))
def test_get_difficulty_range_is_consistent_with_get_level(scale, tenths):
    difficulty = tenths / 10
    low, high = scale.get_difficulty_range(scale.get_level(difficulty))
    assert low <= difficulty < high


@pytest.mark.parametrize(
    ("spelling", "expected_name"),
    [
        ("upper-intermediate", "Upper Intermediate"),
        ("Upper Int", "Upper Intermediate"),
        ("Pre-Intermediate", "Lower Intermediate"),
        (" b2 ", "B2"),
        ("\N{CYRILLIC CAPITAL LETTER VE}1", "B1"),
        ("ADV.", "Advanced"),
    ],
)
def test_find_scale_and_level_accepts_spelling_variants(spelling, expected_name):
    assert find_scale_and_level(spelling, (ESL, CEFR))[1].name == expected_name


@pytest.mark.parametrize(
    ("scale", "value", "expected_name"),
    [
        (CEFR, 2.5, "low B1"),
        (CEFR, 2.84, "mid B1"),
        (CEFR, 3.17, "high B1"),
        (CEFR, 3.499, "high B1"),
        (CEFR, -1, "low A1"),
        (CEFR, 9, "high C2"),
        (ESL, 40, "Intermediate (low)"),
        (ESL, 54, "Intermediate (high)"),
        (RU_GRADE, 7.1, "Grade 7 (mid)"),
    ],
)
def test_format_sublevel_names_the_third_of_the_level(scale, value, expected_name):
    assert scale.format_sublevel(scale.to_difficulty(value)) == expected_name
