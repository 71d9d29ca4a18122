"""Tests for matching the multi-word entries of word lists."""

from annotation.library.phrase_matching import PhraseMatcher

MATCHER = PhraseMatcher(
    frozenset({"in spite", "in spite of", "make up one's mind", "well known", "of well"})
)


def test_find_phrases_yields_longest_matches_by_any_spelling():
    words = [("In",), ("spite",), ("of",), ("well-known",), ("she",), ("make", "made"), ("up",)]
    assert list(MATCHER.find_phrases([*words, ("her",), ("mind",), ("in",)])) == [
        (0, 3, "in spite of"),
        (3, 4, "well known"),
        (5, 9, "make up one's mind"),
    ]


def test_is_phrase_word_accepts_possessives_and_hyphenated_words():
    assert MATCHER.is_phrase_word("her")
    assert MATCHER.is_phrase_word("well-known")
    assert not MATCHER.is_phrase_word("she")


def test_next_words_follow_possessives_and_the_last_part_of_hyphenated_words():
    assert MATCHER.get_next_words("her") == {"mind"}
    assert MATCHER.get_next_words("make-up") == {"one's"}
    assert MATCHER.get_first_words("well-known") == {"well"}
