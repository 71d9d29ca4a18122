"""Tests for locating doubtful words in the final text."""

import pytest

from annotation.ingestion.ocr_result import DoubtfulWord, OcrResult

TEXT = "He said he would eat in the restaurant (at six)."


@pytest.mark.parametrize(
    ("word", "expected_text"),
    [
        (DoubtfulWord("he", "said", "would"), "he"),
        (DoubtfulWord("restau-", previous_word="the"), "restaurant"),
        (DoubtfulWord("rant", next_word="(at"), "restaurant"),
        (DoubtfulWord("six)."), "six)."),
    ],
)
def test_find_doubtful_spans_finds_one_whole_word(word, expected_text):
    ((start, end),) = OcrResult([word], {}).find_doubtful_spans(TEXT)
    assert TEXT[start:end] == expected_text
