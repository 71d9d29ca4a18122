"""Tests for the PDF reader."""

import io
import textwrap
import zlib

import pytest
from reportlab.pdfgen.canvas import Canvas

from benchmarks.harness.documents import make_pdf
from tests.annotation.ingestion.helpers import (
    ENGLISH_TEXT,
    RUSSIAN_TEXT,
    get_read_error,
    read_single_record,
)

FIRST_PARAGRAPH, SECOND_PARAGRAPH = ENGLISH_TEXT.split("\n\n")[:2]
DEFAULT_FONT = ("Helvetica", 12)


def draw_pdf(*pages):
    """Return a PDF of `pages`.

    Each page is a list of (x, y, text) or (x, y, text, font name, font size).
    """
    output = io.BytesIO()
    canvas = Canvas(output)
    for page in pages:
        for x, y, text, *font in page:
            canvas.setFont(*(font or DEFAULT_FONT))
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def make_text_column(lines, x=60):
    return [(x, 700 - 14 * index, line) for index, line in enumerate(lines)]


def make_pdf_with_stream(compressed_stream):
    """Return a one-page PDF whose content is `compressed_stream`, which is deflated twice."""
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter[/FlateDecode/FlateDecode]/Length %d>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\n%%%%EOF" % (len(compressed_stream), compressed_stream)
    )


@pytest.mark.parametrize(
    ("column_count", "style"),
    [(1, None), (2, None), (3, None), (2, {"firstLineIndent": 18, "alignment": 4})],
)
def test_read_pdf_joins_paragraphs_across_columns_and_pages(column_count, style):
    data = make_pdf(ENGLISH_TEXT, column_count=column_count, header="The Reading Club", style=style)
    text = read_single_record("a.pdf", data).text
    assert text.split() == ENGLISH_TEXT.split()
    assert all(paragraph.endswith("grass.") for paragraph in text.split("\n\n"))
    # A paragraph break is undetectable if the paragraph ends with a column's last, full line.
    assert text.count("\n\n") >= ENGLISH_TEXT.count("\n\n") - 2


def test_read_pdf_removes_header_from_single_page():
    assert (
        read_single_record("a.pdf", make_pdf(FIRST_PARAGRAPH, header="The Reading Club")).text
        == FIRST_PARAGRAPH
    )


@pytest.mark.parametrize(
    "corner_texts",
    [
        ("1/2/27, 4:01 PM", "Foxes | The News", "https://example.org/foxes", "1/1"),
        ("Foxes | The News", "file:///C:/foxes.html", "1 of 1", "02.01.2027, 16:01"),
    ],
)
@pytest.mark.parametrize("font_size", [8, 14])
def test_read_pdf_removes_browser_headers_but_not_adjacent_text(corner_texts, font_size):
    positions = [(25, 820), (400, 820), (25, 18), (400, 18)]
    browser_lines = [
        (*position, text, "Helvetica", font_size)
        for position, text in zip(positions, corner_texts, strict=True)
    ]
    body = [
        (60, 790, "It began."),
        *make_text_column(textwrap.wrap(FIRST_PARAGRAPH)),
        (60, 50, "It ended."),
    ]
    assert (
        read_single_record("a.pdf", draw_pdf(browser_lines + body)).text
        == f"It began.\n\n{FIRST_PARAGRAPH}\n\nIt ended."
    )


@pytest.mark.parametrize(
    "title",
    [("The Fox", "Helvetica-Bold", 12), ("1984", "Helvetica-Bold", 12), ("1984", "Helvetica", 20)],
)
def test_read_pdf_preserves_title_in_top_margin(title):
    page = [
        (60, 795, *title),
        *make_text_column(textwrap.wrap(FIRST_PARAGRAPH)),
        (290, 35, "1", "Helvetica-Bold", 12),
    ]
    assert read_single_record("a.pdf", draw_pdf(page)).text == f"{title[0]}\n\n{FIRST_PARAGRAPH}"


@pytest.mark.parametrize(
    "page_number", [("47", "Helvetica-Bold", 12), ("Page 1 of 1", "Helvetica", 13)]
)
def test_read_pdf_removes_bold_or_large_page_number(page_number):
    page = [(480, 795, *page_number), *make_text_column(textwrap.wrap(FIRST_PARAGRAPH))]
    assert read_single_record("a.pdf", draw_pdf(page)).text == FIRST_PARAGRAPH


def test_read_pdf_preserves_last_body_row_with_timestamp():
    page = [
        *make_text_column(textwrap.wrap(FIRST_PARAGRAPH)),
        (60, 45, "12/03/2027 10:30"),
        (300, 45, "Walk"),
    ]
    assert read_single_record("a.pdf", draw_pdf(page)).text.endswith("12/03/2027 10:30 Walk")


def test_read_pdf_orders_columns_drawn_row_by_row():
    left_column = make_text_column(textwrap.wrap(FIRST_PARAGRAPH, 38))
    right_column = make_text_column(textwrap.wrap(SECOND_PARAGRAPH, 38), x=310)
    heading = "A long heading which runs across both of the columns below it"
    lines = sorted([*right_column, *left_column, (60, 740, heading)], key=lambda line: -line[1])
    assert (
        read_single_record("a.pdf", draw_pdf(lines)).text.split()
        == f"{heading} {FIRST_PARAGRAPH} {SECOND_PARAGRAPH}".split()
    )


def test_read_pdf_dehyphenates_line_ends_but_not_compounds():
    first_page_lines = [
        "We had dinner last night in a small restau-",
        "rant by the river. The cook is a well-",
        "known man, who gave us the most inter-",
    ]
    text = read_single_record(
        "a.pdf",
        draw_pdf(
            make_text_column(first_page_lines), make_text_column(["esting soup of the year."])
        ),
    ).text
    assert text == (
        "We had dinner last night in a small restaurant by the river. The cook is a well-known "
        "man, who gave us the most interesting soup of the year."
    )


def test_read_pdf_starts_paragraph_at_indent_after_unpunctuated_full_line():
    first_line, second_line, *remaining_lines = textwrap.wrap(FIRST_PARAGRAPH, 40)
    unpunctuated_line = "All about the fox and its walk to the river"
    lines = [
        (80, 728, unpunctuated_line),
        (80, 714, first_line),
        *make_text_column([second_line, *remaining_lines]),
    ]
    assert (
        read_single_record("a.pdf", draw_pdf(lines)).text
        == f"{unpunctuated_line}\n\n{FIRST_PARAGRAPH}"
    )


def test_read_pdf_preserves_verse_line_breaks():
    verse = ["The wind is in the barley", "The rain is on the hill", "And all the birds are silent"]
    assert read_single_record("a.pdf", draw_pdf(make_text_column(verse))).text.split("\n") == verse


def test_read_pdf_removes_margin_line_numbers():
    lines = make_text_column(textwrap.wrap(f"{FIRST_PARAGRAPH} {SECOND_PARAGRAPH}", 38))
    line_numbers = [(30, lines[number - 1][1], str(number)) for number in (5, 10)]
    assert (
        read_single_record("a.pdf", draw_pdf(lines + line_numbers)).text
        == f"{FIRST_PARAGRAPH} {SECOND_PARAGRAPH}"
    )


def test_read_pdf_extracts_russian_text():
    assert read_single_record("a.pdf", make_pdf(RUSSIAN_TEXT, column_count=2)).text == RUSSIAN_TEXT


@pytest.mark.parametrize(
    ("title", "author", "expected"),
    [
        ("Лиса и мельница", "Zoë Hart", ("Лиса и мельница", "Zoë Hart")),
        ("Microsoft Word - Document1", "Windows User", ("Foxes", "")),
    ],
)
def test_read_pdf_discards_placeholder_metadata(title, author, expected):
    record = read_single_record("Foxes.pdf", make_pdf(FIRST_PARAGRAPH, title=title, author=author))
    assert (record.title, record.author) == expected


@pytest.mark.parametrize(
    ("make_data", "message"),
    [
        (lambda: make_pdf(FIRST_PARAGRAPH, encrypt="secret"), "password"),
        (lambda: make_pdf(FIRST_PARAGRAPH)[:400], "damaged"),
        (lambda: draw_pdf([]), "no texts"),
        (lambda: draw_pdf(*[[]] * 1001), "1,000 pages"),
        (
            lambda: draw_pdf(*[make_text_column(["a b c d e f g h i j " * 3] * 40)] * 200),
            "200,000 words",
        ),
        (
            lambda: make_pdf_with_stream(zlib.compress(zlib.compress(bytes(70 * 2**20), 1))),
            "too big",
        ),
    ],
    ids=["encrypted", "truncated", "blank", "page limit", "word limit", "decompression bomb"],
)
def test_read_pdf_rejects_invalid_document(make_data, message):
    assert message in get_read_error("a.pdf", make_data())
