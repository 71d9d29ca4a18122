"""Rewrites the OpenDocument markup that anydoc would misread or ignore as ordinary text."""

from lxml import etree

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.archives import Archive
from annotation.ingestion.readers.office.packages import Element, parse_part, replace_parts
from annotation.ingestion.readers.typography import format_superscript, format_underlined

TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
PARAGRAPH_TAGS = (f"{TEXT}p", f"{TEXT}h")
# Comments, phonetic guides and hidden text fields.
NON_TEXT_TAGS = ("{*}annotation", f"{TEXT}ruby-text", f"{TEXT}hidden-text")
MAX_STYLE_DEPTH = 20  # ends the search in a cycle of parent styles


def simplify_odt(data: bytes) -> bytes:
    """Return the OpenDocument text `data` with its visible text, and no other, as plain text."""
    archive = Archive(data, "OpenDocument")
    content = parse_part(archive, "content.xml")
    styles = {
        style.get(f"{STYLE}name"): style
        for root in (parse_part(archive, "styles.xml"), content)
        for style in root.iter(f"{STYLE}style")
    }
    etree.strip_elements(content, *NON_TEXT_TAGS, with_tail=False)
    for element in list(content.iter(*PARAGRAPH_TAGS, f"{TEXT}span", f"{TEXT}section")):
        _apply_formatting(element, _get_text_properties(element, styles))
    for table_of_contents in content.iter(f"{TEXT}table-of-content"):
        for paragraph in list(table_of_contents.iter(*PARAGRAPH_TAGS)):
            _flatten_whitespace(paragraph)
            text = mark_apparatus("".join(paragraph.itertext()), ApparatusKind.CONTENTS)
            paragraph.clear()
            paragraph.text = text
    return replace_parts(archive, {"content.xml": content})


def _get_text_properties(element: Element, styles: dict[str, Element]) -> dict[str, str]:
    """Return the text properties of the style of `element`, including inherited ones."""
    properties: dict[str, str] = {}
    style_name = element.get(f"{TEXT}style-name")
    for _ in range(MAX_STYLE_DEPTH):
        if (style := styles.get(style_name)) is None:
            break
        for text_properties in style.iterchildren(f"{STYLE}text-properties"):
            properties = dict(text_properties.attrib) | properties
        style_name = style.get(f"{STYLE}parent-style-name")
    return properties


def _apply_formatting(element: Element, properties: dict[str, str]) -> None:
    """Empty `element` if it is hidden. Otherwise write its superscript digits and gaps as text."""
    if "none" in (element.get(f"{TEXT}display"), properties.get(f"{TEXT}display")):
        element.clear(keep_tail=True)
    elif element.tag == f"{TEXT}span":
        # The position is "super", "sub" or a percentage, which is positive for raised text.
        if properties.get(f"{STYLE}text-position", "0").startswith(("super", *"123456789")):
            element.text = format_superscript(element.text or "")
        if properties.get(f"{STYLE}text-underline-style", "none") != "none":
            _flatten_whitespace(element)
            element.text = format_underlined(element.text or "")


def _flatten_whitespace(element: Element) -> None:
    """Replace the tab and space elements under `element` with text. Several spaces are a tab."""
    for tab in element.iter(f"{TEXT}tab"):
        tab.text = "\t"
    for space in element.iter(f"{TEXT}s"):
        space.text = " " if space.get(f"{TEXT}c", "1") == "1" else "\t"
    etree.strip_tags(element, f"{TEXT}tab", f"{TEXT}s")
