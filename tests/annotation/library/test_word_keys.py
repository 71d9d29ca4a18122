"""Tests for the lookup keys of headwords and phrases."""

import pytest

from annotation.library.word_keys import make_word_key


@pytest.mark.parametrize(
    ("entry", "expected_key"),
    [
        ("In  spite of", "in spite of"),
        ("well-known", "well known"),
        ("to abandon", "abandon"),
        ("a castle", "castle"),
        ("castle (n.)", "castle"),
        ("look after sb/sth", "look after"),
        ("to look sth. up", "look up"),
        ("make up sb’s mind", "make up one's mind"),
        ("Café", "cafe"),
        ("ёлка", "елка"),
        ("бо\u0301йкий", "бойкий"),
        ("a lot", "a lot"),
        ("to date", "to date"),
        ("the same", "the same"),
        ("to-do", "to do"),
        ("something else", "something else"),
        ("the", "the"),
        ("(n.)", ""),
    ],
)
def test_make_word_key_normalizes_entry(entry, expected_key):
    assert make_word_key(entry) == expected_key
