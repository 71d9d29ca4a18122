"""Tests for the levels of a prediction interval."""

import pytest

from annotation.scales import CEFR
from scoring.models import Score
from scoring.reports.scale_bar import build_prediction_interval


@pytest.mark.parametrize(
    ("low", "difficulty", "high", "expected_names"),
    [(2.3, 3.1, 3.9, ("B1", "B1")), (2.6, 3.4, 4.2, ("B1", "B2")), (6.2, 6.6, 7, ("C2", "C2"))],
)
def test_interval_names_the_levels_whose_values_it_contains(low, difficulty, high, expected_names):
    interval = build_prediction_interval(Score(low=low, difficulty=difficulty, high=high), CEFR)
    assert (interval.lower_level.name, interval.upper_level.name) == expected_names
