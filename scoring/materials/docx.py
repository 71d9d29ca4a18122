"""Renders a handout as a DOCX file."""

import gc
import io
import re

from docx import Document
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.shared import Cm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from scoring.materials.handout import Handout, TextRuns

# Every platform has this font or a metric-compatible one, so the numbered lines never wrap.
FONT_NAME = "Arial"
LINE_NUMBER_COLUMN_WIDTH = Cm(1.2)
GLOSSARY_COLUMN_WIDTHS_CM = {"Word": 3.7, "Line": 1.3, "In the text": 6.5, "Meaning": 5.5}
BLACK, GREY = RGBColor(0, 0, 0), RGBColor(0x55, 0x55, 0x55)
INVALID_XML_CHARACTERS = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]")


def render_handout_docx(handout: Handout) -> bytes:
    """Return `handout` as the bytes of an A4 DOCX file."""
    content = _serialize_handout(handout)
    # python-docx holds megabytes of XML in reference cycles, but allocates too few objects to
    # trigger garbage collection. Without this call, 40 handouts add 90 MB to the web process.
    gc.collect()
    return content


def _serialize_handout(handout: Handout) -> bytes:
    document = _create_a4_document()
    document.core_properties.language = handout.language
    _add_heading(document, handout.title, level=1)
    # `insert_paragraph_before` is O(1), whereas `add_paragraph` is O(n) in the paragraph count.
    sentinel_paragraph = document.add_paragraph()
    for lines in handout.paragraphs:
        paragraph = sentinel_paragraph.insert_paragraph_before()
        paragraph.paragraph_format.tab_stops.add_tab_stop(LINE_NUMBER_COLUMN_WIDTH)
        for index, line in enumerate(lines):
            line_break = "\n" if index else ""
            number_font = paragraph.add_run(f"{line_break}{line.label}\t").font
            number_font.size, number_font.color.rgb = Pt(9), GREY
            _add_runs(paragraph, line.runs)
    if handout.glossary:
        _add_glossary(document, handout)
    attribution = INVALID_XML_CHARACTERS.sub("", handout.attribution)
    document.add_paragraph().add_run(f"\n{attribution}").font.size = Pt(9)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _create_a4_document() -> WordDocument:
    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    section = document.sections[0]
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Cm(2)
    default_font = document.styles["Normal"].font
    default_font.name, default_font.size = FONT_NAME, Pt(12)
    return document


def _add_heading(document: WordDocument, text: str, level: int) -> None:
    heading = document.add_heading(level=level)
    heading.paragraph_format.space_before, heading.paragraph_format.space_after = Pt(0), Pt(10)
    # Set the font on the run: in a heading style, the theme font overrides a named font.
    font = heading.add_run(INVALID_XML_CHARACTERS.sub("", text)).font
    font.name, font.size, font.color.rgb = FONT_NAME, Pt(18 if level == 1 else 14), BLACK


def _add_glossary(document: WordDocument, handout: Handout) -> None:
    _add_heading(document, "Words", level=2)
    table = document.add_table(0, len(GLOSSARY_COLUMN_WIDTHS_CM), "Table Grid")
    table.autofit = False
    style = document.styles.add_style("Glossary", WD_STYLE_TYPE.PARAGRAPH)
    style.font.name, style.font.size = FONT_NAME, Pt(10)
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(3)
    for column, width in zip(table.columns, GLOSSARY_COLUMN_WIDTHS_CM.values(), strict=True):
        column.width = Cm(width)
    # A row is a list of cells, and a cell is a list of runs.
    header_row = [[(heading, True)] for heading in GLOSSARY_COLUMN_WIDTHS_CM]
    entry_rows = [
        [
            [(entry.word, True)],
            [(str(entry.line_number), False)],
            entry.context,
            [(entry.meaning, False)],
        ]
        for entry in handout.glossary
    ]
    for index, cells in enumerate([header_row, *entry_rows]):
        is_header = index == 0
        row = table.add_row()
        row.height = Cm(0.7 if is_header else 1.3)
        # python-docx has no API to repeat a header row or to prevent a page break within a row.
        row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader" if is_header else "w:cantSplit"))
        for cell, runs in zip(row.cells, cells, strict=True):
            cell.paragraphs[0].style = style
            _add_runs(cell.paragraphs[0], runs)
    if handout.glossary_note:
        document.add_paragraph(handout.glossary_note, style.name)


def _add_runs(paragraph: Paragraph, runs: TextRuns) -> None:
    for text, is_bold in runs:
        paragraph.add_run(INVALID_XML_CHARACTERS.sub("", text)).bold = is_bold or None
