"""Tests for parsing level names, including those between two levels."""

import pytest

from annotation.ratings.level_names import parse_level_name
from annotation.scales import CEFR, ESL, RU_GRADE

SCALES = (ESL, CEFR, RU_GRADE)


@pytest.mark.parametrize(
    ("name", "scale", "value"),
    [
        ("B1+", CEFR, 3.4),
        ("В1 +", CEFR, 3.4),
        ("b2-", CEFR, 3.6),
        ("A2/B1", CEFR, 2.5),
        ("A2+ – B1", CEFR, 2.7),
        ("A2.2", CEFR, 2.25),
        ("Pre-A1", CEFR, 0.5),
        ("A0", CEFR, 0.5),
        ("low B2", CEFR, 4 - 1 / 3),
        ("B1 (high)", CEFR, 3 + 1 / 3),
        ("Intermediate (mid)", ESL, 50),
        ("Pre-Intermediate", ESL, 30),
        ("Pre-Intermediate/Intermediate", ESL, 40),
        ("Intermediate+", ESL, 58),
        ("5 кл.", RU_GRADE, 5),
        ("5-й класс", RU_GRADE, 5),
        ("5–6 кл", RU_GRADE, 5.5),
    ],
)
def test_parse_level_name_returns_scale_and_value(name, scale, value):
    assert parse_level_name(name, SCALES) == (scale, pytest.approx(value))


@pytest.mark.parametrize("name", ["A1-C2", "B1/Advanced", "B3+", "Pre-B1", "12 кл.", "+"])
def test_parse_level_name_rejects_wide_ranges_and_unknown_names(name):
    assert parse_level_name(name, SCALES) is None
