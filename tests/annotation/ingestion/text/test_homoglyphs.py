"""Tests for replacing letters of the wrong alphabet."""

import pytest

from annotation.ingestion.text.homoglyphs import replace_homoglyphs
from annotation.ingestion.text.normalization import normalize_text
from tests.annotation.ingestion.helpers import ENGLISH_TEXT, RUSSIAN_TEXT


def test_normalize_text_restores_russian_typed_with_latin_homoglyphs():
    assert normalize_text(RUSSIAN_TEXT.translate(str.maketrans("соае", "coae"))) == RUSSIAN_TEXT


def test_normalize_text_restores_english_typed_with_cyrillic_homoglyphs():
    assert normalize_text(ENGLISH_TEXT.translate(str.maketrans("coae", "соае"))) == ENGLISH_TEXT


@pytest.mark.parametrize(
    "text", ["В XXв. появился PRщик, витамин C и ось x.", "The word сор is not a cop.", "SMSка"]
)
def test_replace_homoglyphs_keeps_intentional_mixtures(text):
    assert replace_homoglyphs(text) == text
