"""Tests for the Word document reader."""

import io

import pytest
from docx import Document

from benchmarks.harness.documents import make_docx, make_zip
from tests.annotation.ingestion.helpers import (
    RUSSIAN_TEXT,
    get_read_error,
    read_single_record,
    read_with_hints,
)

NAMESPACE_DECLARATION = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def make_docx_with_body(body, prologue="", **parts):
    xml = f"{prologue}<w:document {NAMESPACE_DECLARATION}><w:body>{body}</w:body></w:document>"
    part_files = {
        f"word/{name}.xml": f"<w:{name} {NAMESPACE_DECLARATION}>{content}</w:{name}>"
        for name, content in parts.items()
    }
    return make_zip({"word/document.xml": xml, **part_files})


def make_run_xml(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_read_docx_includes_insertions_and_cells_but_not_deleted_or_hidden_text():
    deleted_xml = "<w:del><w:r><w:delText>cold </w:delText></w:r></w:del>"
    hidden_xml = "<w:r><w:rPr><w:b/><w:vanish/></w:rPr><w:t> (answer: b)</w:t></w:r>"
    rows_xml = "".join(
        "<w:tr>"
        + "".join(f"<w:tc><w:p>{make_run_xml(cell)}</w:p></w:tc>" for cell in row)
        + "</w:tr>"
        for row in (("Soup", "£3"), ("Bread", "£1"))
    )
    body = (
        f"<w:p>{make_run_xml('We like ')}{deleted_xml}<w:ins>{make_run_xml('hot ')}</w:ins>"
        f"{make_run_xml('soup.')}{hidden_xml}</w:p>"
        f"<w:tbl>{rows_xml}</w:tbl><w:p>{make_run_xml('Come &lt;b&gt;early.')}</w:p>"
    )
    paragraphs = read_single_record("a.docx", make_docx_with_body(body)).text.split("\n\n")
    assert paragraphs == ["We like hot soup.", "Soup", "£3", "Bread", "£1", "Come <b>early."]


@pytest.mark.parametrize("heading_style", ["Title", "Heading 1"])
def test_read_docx_keeps_automatic_numbers_and_uses_opening_heading_as_title(heading_style):
    document = Document()
    document.add_paragraph("Soup", heading_style)
    document.add_paragraph("Two onions", "List Bullet")
    for text in ("Fry them.", "Add water."):
        document.add_paragraph(text, "List Number")
    document.save(output := io.BytesIO())
    record = read_single_record("a.docx", output.getvalue())
    assert record.text.split("\n\n") == ["Soup", "Two onions", "1. Fry them.", "2. Add water."]
    assert record.title == "Soup"


def test_read_docx_omits_text_hidden_by_an_inherited_style():
    styles = (
        '<w:style w:styleId="Hidden"><w:rPr><w:vanish/></w:rPr></w:style>'
        '<w:style w:styleId="Key"><w:basedOn w:val="Hidden"/></w:style>'
    )
    key_style = '<w:rStyle w:val="Key"/>'
    body = (
        f"<w:p>{make_run_xml('Why')}{make_run_xml(' (b)', key_style)}"
        f"{make_run_xml('?', key_style + '<w:vanish w:val="0"/>')}</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="Key"/></w:pPr>{make_run_xml("Because.")}</w:p>'
    )
    assert read_single_record("a.docx", make_docx_with_body(body, styles=styles)).text == "Why?"


def test_read_docx_reads_drop_caps_phonetic_guides_gaps_and_superscripts():
    underline = '<w:u w:val="single"/>'
    body = (
        f'<w:p><w:pPr><w:framePr w:dropCap="drop"/></w:pPr>{make_run_xml("N")}</w:p>'
        f"<w:p>{make_run_xml('ora ')}<w:r><w:ruby><w:rt>{make_run_xml('rred')}</w:rt>"
        f"<w:rubyBase>{make_run_xml('read')}</w:rubyBase></w:ruby></w:r>"
        f"{make_run_xml(' a ', underline)}<w:r><w:rPr>{underline}</w:rPr><w:tab/></w:r>"
        f"{make_run_xml('.')}{make_run_xml('12', '<w:vertAlign w:val="superscript"/>')}</w:p>"
    )
    assert read_with_hints(".docx", make_docx_with_body(body))[0] == ["Nora read a _____.¹²"]


def test_read_docx_keeps_non_breaking_hyphen():
    body = "<w:p><w:r><w:t>T</w:t><w:noBreakHyphen/><w:t>shirt</w:t></w:r></w:p>"
    assert read_single_record("a.docx", make_docx_with_body(body)).text == "T-shirt"


def test_read_docx_marks_contents_and_footnotes():
    body = (
        f'<w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr>{make_run_xml("Soup")}<w:r><w:tab/></w:r>'
        f"{make_run_xml('2')}</w:p>"
        f'<w:p>{make_run_xml("Eat.")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>'
    )
    footnotes = f'<w:footnote w:id="7"><w:p>{make_run_xml("Slowly.")}</w:p></w:footnote>'
    assert read_with_hints(".docx", make_docx_with_body(body, footnotes=footnotes)) == (
        ["Soup 2", "Eat.[1]", "[1] Slowly."],
        [("contents", "Soup 2"), ("note-mark", "[1]"), ("notes", "[1] Slowly.")],
    )


def test_read_docx_extracts_title_and_author():
    record = read_single_record("a.docx", make_docx(RUSSIAN_TEXT, title="Мой город", author="Анна"))
    assert (record.text, record.title, record.author) == (RUSSIAN_TEXT, "Мой город", "Анна")


@pytest.mark.parametrize("entity", ['"expanded"', 'SYSTEM "secret.txt"'])
def test_read_docx_rejects_entity_declarations(entity):
    data = make_docx_with_body(
        f"<w:p>{make_run_xml('&e;')}</w:p>", f"<!DOCTYPE d [<!ENTITY e {entity}>]>"
    )
    assert "damaged" in get_read_error("a.docx", data)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f"<w:p>{make_run_xml('word ' * 200_001)}</w:p>", "200,000 words"),
        ("<w:p/>" * 800_000, "formatting"),
    ],
    ids=["words", "elements"],
)
def test_read_docx_rejects_document_over_limit(body, message):
    assert message in get_read_error("a.docx", make_docx_with_body(body))
