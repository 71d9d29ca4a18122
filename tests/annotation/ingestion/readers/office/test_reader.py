"""Tests for the OpenDocument, PowerPoint, Rich Text and Word 97–2003 readers."""

import pytest

from annotation.ingestion.file_types import OLE_SIGNATURE
from benchmarks.harness.documents import make_zip
from tests.annotation.ingestion.helpers import get_read_error, read_single_record, read_with_hints

ODT_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "meta")
)
ODT_CONTENT = f"""<office:document-content {ODT_NAMESPACES}><office:automatic-styles>
<style:style style:name="Key"><style:text-properties text:display="none"/></style:style>
<style:style style:name="Gap"><style:text-properties style:text-underline-style="solid"/>
</style:style></office:automatic-styles><office:body><office:text>
<text:table-of-content><text:index-body><text:p>Soup<text:tab/>1</text:p></text:index-body>
</text:table-of-content>
<text:p>We <text:ruby><text:ruby-base>eat</text:ruby-base><text:ruby-text>eet</text:ruby-text>\
</text:ruby> <text:span text:style-name="Gap"><text:tab/></text:span>\
<text:span text:style-name="Key">soup</text:span>\
<office:annotation><text:p>Too easy?</text:p></office:annotation>.</text:p>
</office:text></office:body></office:document-content>"""
ODT_DOCUMENT = make_zip(
    {
        "content.xml": ODT_CONTENT,
        "meta.xml": "<meta><title>Lunch</title><creator>Editor</creator>"
        "<initial-creator>Zoë</initial-creator></meta>",
    }
)
RTF_DOCUMENT = (
    rb"{\rtf1\ansi\ansicpg1251{\header Page 1}\'d1\'f3\'ef "
    rb"{\v hidden}\deleted was \deleted0 is {\ul\b \tab\tab}."
    rb"{\super 2}\par C:\\v\par}"
)
RELATIONSHIP_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PPTX_NAMESPACES = (
    'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    f'xmlns:r="{RELATIONSHIP_NAMESPACE}"'
)


def make_relationships_xml(relationship_type, *targets):
    relationships = "".join(
        f'<Relationship Id="r{index}" Type="{RELATIONSHIP_NAMESPACE}/{relationship_type}" '
        f'Target="{target}"/>'
        for index, target in enumerate(targets)
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{relationships}</Relationships>'


def make_slide_xml(tag, placeholder_type, text):
    return (
        f"<p:{tag} {PPTX_NAMESPACES}><p:cSld><p:spTree><p:sp><p:nvSpPr><p:nvPr>"
        f'<p:ph type="{placeholder_type}"/></p:nvPr></p:nvSpPr><p:txBody><a:p><a:r>'
        f"<a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:{tag}>"
    )


PPTX_DOCUMENT = make_zip(
    {
        "ppt/presentation.xml": f"<p:presentation {PPTX_NAMESPACES}><p:sldIdLst>"
        '<p:sldId r:id="r1"/><p:sldId r:id="r2"/><p:sldId r:id="r0"/>'
        "</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": make_relationships_xml(
            "slide", "a.xml", "b.xml", "c.xml"
        ),
        "ppt/a.xml": make_slide_xml("sld", "body", "We eat soup."),
        "ppt/b.xml": make_slide_xml("sld", "title", "Lunch"),
        "ppt/c.xml": make_slide_xml("sld", "body", "Key").replace("<p:sld", '<p:sld show="0"'),
        "ppt/_rels/a.xml.rels": make_relationships_xml("notesSlide", "notes.xml"),
        "ppt/notes.xml": make_slide_xml("notes", "body", "Ask the class."),
    }
)


def test_read_odt_keeps_gaps_and_omits_comments_and_hidden_text():
    assert read_with_hints(".odt", ODT_DOCUMENT) == (
        ["Soup 1", "We eat _____."],
        [("contents", "Soup 1")],
    )


def test_read_odt_extracts_title_and_original_author():
    record = read_single_record("a.odt", ODT_DOCUMENT)
    assert (record.title, record.author) == ("Lunch", "Zoë")


def test_read_pptx_reads_visible_slides_in_order_and_marks_speaker_notes():
    assert read_with_hints(".pptx", PPTX_DOCUMENT) == (
        ["Lunch", "We eat soup.", "Ask the class."],
        [("notes", "Ask the class.")],
    )


@pytest.mark.parametrize("suffix", [".rtf", ".doc"])
def test_read_doc_or_rtf_decodes_code_page_and_omits_headers_and_hidden_text(suffix):
    paragraphs, _ = read_with_hints(suffix, RTF_DOCUMENT)
    assert paragraphs == ["Суп is __________.²", "C:\\v"]


def test_read_doc_or_rtf_rejects_corrupt_file():
    assert "damaged" in get_read_error("a.doc", OLE_SIGNATURE + bytes(1000))
