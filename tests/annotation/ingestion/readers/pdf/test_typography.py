"""Tests for PDFs with unusual spacing, overprinting, rotation, fonts and illustrations."""

import io
import textwrap

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from tests.annotation.ingestion.helpers import ENGLISH_TEXT, RUSSIAN_TEXT, read_single_record

pytestmark = pytest.mark.usefixtures("no_sandbox")

PARAGRAPH = ENGLISH_TEXT.split("\n\n")[0] + " All is well."
LINES = [(700 - 15 * index, line) for index, line in enumerate(textwrap.wrap(PARAGRAPH, 45))]


@pytest.fixture
def canvas():
    return Canvas(io.BytesIO())


def read_text(canvas):
    record = read_single_record("a.pdf", canvas.getpdfdata())
    assert record.warning == ""
    return record.keep_apparatus().text


def draw_paragraph(canvas, **options):
    for y, line in LINES:
        canvas.drawString(60, y, line, **options)


@pytest.mark.parametrize("character_spacing", [-0.6, 2, 4])
def test_letter_spacing_does_not_split_words(canvas, character_spacing):
    draw_paragraph(canvas, charSpace=character_spacing)
    assert read_text(canvas) == PARAGRAPH


@pytest.mark.parametrize(("character_spacing", "word_gap"), [(0, 0.8), (0, 1.3), (3, 8)])
def test_word_gaps_without_space_characters(canvas, character_spacing, word_gap):
    for y, line in LINES:
        x = 60
        for word in line.split():
            canvas.drawString(x, y, word, charSpace=character_spacing)
            x += canvas.stringWidth(word) + character_spacing * (len(word) - 1) + word_gap
    assert read_text(canvas) == PARAGRAPH


@pytest.mark.parametrize(
    ("text", "expected"), [("T H E   E N D", "THE END"), ("a b c d e f", "a b c d e f")]
)
def test_letter_spacing_typed_as_spaces(canvas, text, expected):
    canvas.drawString(60, 500, text)
    assert read_text(canvas) == expected


@pytest.mark.parametrize("offset", [0, 0.3, 1.2])
@pytest.mark.parametrize("unit", ["page", "word", "character"])
def test_overprinted_text_is_read_once(canvas, unit, offset):
    if unit == "page":
        draw_paragraph(canvas)
        canvas.translate(offset, -offset)
        draw_paragraph(canvas)
    else:
        for y, line in LINES:
            x = 60
            for part in line if unit == "character" else [f"{word} " for word in line.split()]:
                canvas.drawString(x, y, part)
                canvas.drawString(x + offset, y - offset, part)
                x += canvas.stringWidth(part)
    assert read_text(canvas) == PARAGRAPH


@pytest.mark.parametrize("angle_degrees", [4, 30, 90, 180, 270])
def test_rotated_page(canvas, angle_degrees):
    canvas.translate(300, 420)
    canvas.rotate(angle_degrees)
    canvas.translate(-180, -660)
    draw_paragraph(canvas)
    assert read_text(canvas) == PARAGRAPH


def test_diagonal_watermark_is_ignored(canvas):
    canvas.drawString(60, 500, "The fox ran.")
    canvas.rotate(45)
    canvas.drawString(300, 100, "SAMPLE COPY, NOT FOR SALE")
    assert read_text(canvas) == "The fox ran."


@pytest.mark.parametrize(
    ("capital", "start", "expected_start"),
    [("T", "hen", "Then"), ("A", "fter", "After"), ("A", "fox", "A fox")],
)
def test_drop_capital_joins_first_line(canvas, capital, start, expected_start):
    lines = textwrap.wrap(f"{start} {PARAGRAPH.lower()}", 45)
    for index, line in enumerate(lines):
        canvas.drawString(95 if index < 3 else 60, 700 - 15 * index, line)
    canvas.setFontSize(50)
    canvas.drawString(60, 670, capital)
    assert read_text(canvas) == f"{expected_start} {PARAGRAPH.lower()}"


def test_separate_accent_and_raised_note_mark(canvas):
    canvas.drawString(60, 500, "We met in the cafe")
    right = 60 + canvas.stringWidth("We met in the cafe")
    canvas.drawString(right - 5, 500, "´")
    canvas.setFontSize(8)
    canvas.drawString(right, 504, "12")
    assert read_text(canvas) == "We met in the café¹²"


@pytest.mark.parametrize(
    ("text", "encoding"), [(RUSSIAN_TEXT[:60], "cp1251"), ("Il a été créé à Nîmes.", "cp1252")]
)
def test_windows_1251_font_is_decoded_but_western_text_is_not(canvas, text, encoding):
    canvas.drawString(60, 500, text.encode(encoding).decode("cp1252"))
    assert read_text(canvas) == text


@pytest.mark.parametrize(
    "captions",
    [
        ["The fox ran home."],
        ["a red hat", "a big dog", "a wet cat"],
        ["Where is Sam?", "Not here!", "Is he in bed?", "Not here!"],
    ],
)
def test_picture_book_is_not_a_scan(canvas, captions):
    for caption in captions:
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
        canvas.drawString(60, 40, caption)
        canvas.showPage()
    text = read_text(canvas)
    assert text.split() == " ".join(captions).split()
    assert text.count("\n\n") == sum(caption.endswith(("?", "!")) for caption in captions[:-1])
