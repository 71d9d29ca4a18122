"""Tests the search forms of Russian words."""

import pytest

from scoring.engine.languages.russian.lexicon import get_search_stem


@pytest.mark.parametrize(
    ("expected", "forms"),
    [
        ("человек", "человек людей людьми человеку"),
        ("идти", "идти шёл шел идёт шла"),
        ("прийти", "прийти пришёл пришли"),
        ("книга", "книга книгами книг"),
        ("елка", "ёлка елка ёлками елок ёл\xadка е\u0301лки"),
    ],
)
def test_get_search_stem_maps_inflections_to_lemma(expected, forms):
    assert {get_search_stem(form) for form in forms.split()} == {expected}


@pytest.mark.parametrize("word", ["", "2024", "london", "\U00017000", "я" * 500])
def test_get_search_stem_keeps_non_russian_word_unchanged(word):
    assert get_search_stem(word) == word
