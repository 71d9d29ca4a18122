"""Tests for text normalization and checksums."""

import hashlib
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.ingestion.text.normalization import compute_checksum, normalize_text
from tests.support.factories import SAMPLE_TEXTS


@pytest.mark.parametrize(
    ("raw_text", "expected"),
    [
        ("The oﬃce ﬂoor", "The office floor"),
        ("ten\xa0past\u202fsix", "ten past six"),
        ("diffi\xadcult and restau\xad\nrant", "difficult and restaurant"),
        ("One.\r\n\r\n\r\n\r\nTwo.\r", "One.\n\nTwo."),
        ("\ufeffnul\x00 and\u200b more", "nul and more"),
        (
            "A well-\nknown chef opened a restau-\nrant here.",
            "A well-known chef opened a restaurant here.",
        ),
        (
            "She talked about the pre-\nand post-war years.",
            "She talked about the pre- and post-war years.",
        ),
        ("They took the last train to\nLondon.", "They took the last train to London."),
    ],
)
def test_normalize_text_removes_typesetting_artifacts(raw_text, expected):
    assert normalize_text(raw_text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "“It’s late”, she said – too late.",
        "Pool rules for visitors\n- Take a shower first\n- Walk near the water",
        "Shopping\neggs\nmilk\nbread",
        "Tom: Where are you going today?\nAna: I am going to the market.",
        "Dear Sam,\nThank you for the letter.",
        "I like to play out in the sun\nmy little dog can jump and run\nwe go to see the sea",
        "We sing a little song and\nThen we clap our hands today\nEvery child can sing along",
        "two cups of plain white flour\nthree large eggs from the farm\nsalt\nMix them well.",
        "Choose the right word for each gap\n1. She is on the piano now\na. playing\nb. plays",
        "Use <b> &amp; </b> here.",
    ],
)
def test_normalize_text_preserves_intentional_formatting(text):
    assert normalize_text(text) == text


@pytest.mark.parametrize("width", [40, 60, 80])
def test_normalize_text_reverses_hard_wrapping(width):
    for text in SAMPLE_TEXTS[3:]:
        lines = (textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
        assert normalize_text("\r\n".join(lines)) == text


@pytest.mark.parametrize("line_break", ["\n> ", "\n>> ", "\n\n", "\r\r\n"])
def test_normalize_text_unwraps_email_quotes_and_double_spacing(line_break):
    paragraph = SAMPLE_TEXTS[16].partition("\n")[0]
    assert normalize_text(line_break.join(textwrap.wrap(paragraph, 60))) == paragraph


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Tom: I went to the market this morning and|bought some bread and a little cheese too.",
            "Ana: Good.",
        ],
        [
            "Why the bees have left our gardens and parks",
            "The bees have gone because there are few|flowers. Nobody knows what to do.",
        ],
        [
            "From: the office of the head teacher",
            "To: all the parents of year five",
            "",
            "Please send back the form that we gave|your child on Monday.",
        ],
    ],
    ids=["dialogue", "heading", "email"],
)
def test_normalize_text_joins_only_wrapped_lines(lines):
    # "|" marks a line break caused by hard wrapping.
    text = "\n".join(lines)
    assert normalize_text(text.replace("|", "\n")) == text.replace("|", " ")


@given(st.text())
def test_normalize_text_returns_stripped_utf8_without_nul(raw_text):
    normalized_text = normalize_text(raw_text)
    assert "\x00" not in normalized_text
    assert normalized_text.encode().decode() == normalized_text.strip()


def test_compute_checksum_ignores_typography_but_not_wording():
    assert compute_checksum("“It’s late”—she said…") == compute_checksum(
        '"It\'s late" -- she\nsaid...'
    )
    assert compute_checksum("It is late.") != compute_checksum("It is late?")


def test_compute_checksum_ignores_russian_stress_marks_and_yo_diaeresis():
    assert compute_checksum(
        normalize_text("Ёлка всё\u0301 растё\u0300т, мáма, и\u0300ли не\u0300т.")
    ) == compute_checksum("Елка все растет, мама, или нет.")
    assert compute_checksum("мой") != compute_checksum("мои")


def test_compute_checksum_preserves_latin_accents():
    assert (
        compute_checksum("Zoë’s café, olé…")
        == hashlib.sha256("Zoëscafé,olé...".encode()).hexdigest()
    )


def test_normalize_text_unwraps_and_dehyphenates_russian():
    wrapped_text = (
        "По вечерам мы с друзьями гуляем по набе-\nрежной. Иногда нам звонит кто-\nнибудь."
    )
    assert normalize_text(wrapped_text) == wrapped_text.replace("набе-\n", "набе").replace("\n", "")
