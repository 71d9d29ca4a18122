"""Tests for the order and validity of the matches from `find_patterns`."""

from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.languages.english.grammar import PATTERNS, find_patterns

WORDS = [word for pattern in PATTERNS for word in pattern.example.split()]


def test_find_patterns_returns_overlapping_matches_in_token_order(parse_text):
    (sentence,) = parse_text("There is a plan that was given up.").sentences
    assert [match.key for match in find_patterns(sentence)] == [
        "there-is",
        "defining-relative",
        "past-simple",
        "passive",
    ]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30))
def test_find_patterns_returns_valid_matches_for_random_words(parse_text, words):
    is_grammar = {pattern.key: pattern.is_grammar for pattern in PATTERNS}
    for sentence in parse_text(" ".join(words)).sentences:
        for match in find_patterns(sentence):
            assert match.tokens
            assert list(match.tokens) == sorted(set(match.tokens))
            assert all(0 <= index < len(sentence.tokens) for index in match.tokens)
            assert bool(match.label) != is_grammar[match.key]
