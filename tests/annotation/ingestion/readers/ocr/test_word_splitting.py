"""Tests for restoring the spaces that OCR omitted."""

import pytest

from annotation.ingestion.readers.ocr.word_splitting import split_into_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the sea.Every day,we swim", "the sea. Every day, we swim"),
        ("that citiesare hostile", "that cities are hostile"),
        ("but accordingtothe.", "but according to the."),
        ("see www.example.org, 1,200 U.S.A.", "see www.example.org, 1,200 U.S.A."),
        ("in Foxgateford nevertheless", "in Foxgateford nevertheless"),
    ],
)
def test_split_into_words(text, expected):
    assert [word.text for word in split_into_words(text, [1] * len(text))] == expected.split()
