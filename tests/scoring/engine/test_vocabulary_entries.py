"""Tests for a text's entries, with their senses and substitutes."""

import pytest

from scoring.engine.vocabulary_entries import iter_entry_lists
from scoring.inference.pipeline import load_analyser


def list_entries(text, language="en"):
    return next(iter_entry_lists([text], load_analyser(language)))


def find_entry(text, headword):
    return next(entry for entry in list_entries(text) if entry.headword == headword)


def test_entries_are_in_text_order_without_names_or_numbers():
    entries = list_entries("Amina turned the offer down twice in 2020.")
    assert [entry.text for entry in entries] == [
        "turned the offer down",
        "the",
        "offer",
        "twice",
        "in",
    ]


@pytest.mark.parametrize(
    ("text", "headword", "expected_word"),
    [
        ("She put her savings in the bank.", "bank", "money"),
        ("We sat fishing on the muddy bank of the stream.", "bank", "river"),
    ],
)
def test_definition_fits_the_context(text, headword, expected_word):
    assert expected_word in find_entry(text, headword).definition


@pytest.mark.parametrize(
    ("text", "expected_substitute"),
    [
        ("They purchased a house.", "bought"),
        ("She purchases food daily.", "buys"),
        ("Purchasing a house takes time.", "Buying"),
    ],
)
def test_substitute_takes_the_form_of_the_word(text, expected_substitute):
    assert find_entry(text, "purchase").substitutes[0] == expected_substitute


def test_unlisted_word_has_a_level_but_no_definition():
    entry = find_entry("The zqxvolp is here.", "zqxvolp")
    assert (entry.value, entry.definition, entry.substitutes) == (6.4, None, [])


def test_russian_entries_have_headwords_and_no_meanings():
    entries = list_entries("Дети читали книги.", "ru")
    assert [entry.headword for entry in entries][1:] == ["читать", "книга"]
    assert {(entry.definition, entry.substitutes) for entry in entries} == {(None, None)}
