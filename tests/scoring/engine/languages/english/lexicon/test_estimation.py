"""Tests for the level of an unlisted word."""

import pytest

from scoring.engine.languages.english.lexicon.entries import get_entries
from scoring.engine.languages.english.lexicon.estimation import MAX_VALUE, estimate_value


@pytest.mark.parametrize("word", ["spoonless", "unbanana", "tablewindow"])
def test_easy_family_lowers_the_estimate(word):
    assert not get_entries(word)
    assert estimate_value(word) < 5


def test_unknown_word_gets_the_highest_value():
    assert estimate_value("zqxvolp") == MAX_VALUE


def test_frequent_word_is_never_estimated_below_b1():
    assert estimate_value("the") == 2.5
