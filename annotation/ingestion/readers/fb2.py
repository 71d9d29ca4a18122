"""Reads a FictionBook 2 e-book, by renaming its elements to their HTML equivalents."""

import re

from lxml import etree
from lxml.html import HtmlElement

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.limits import (
    MAX_BOOK_CHARACTER_COUNT,
    check_book_length,
    make_book_too_long_error,
)
from annotation.ingestion.readers.html import iter_blocks, join_blocks, parse_html
from annotation.ingestion.text.decoding import decode_bytes

MAX_MARKUP_BYTES = 2 * MAX_BOOK_CHARACTER_COUNT  # Cyrillic has two bytes per letter in UTF-8.
TAG_PATTERN = re.compile(r"<[^<>]*+>\s*")
IMAGE_PATTERN = re.compile(rb"<binary\b[^<>]*+>[^<]*+</binary>")
# Many books are not well-formed XML, so the HTML parser reads them. It gives these tags other
# meanings, so they are prefixed with "fb-".
RESERVED_TAG_PATTERN = re.compile(r"(?<=<)(/?)(body|title|style|image)(?=[\s/>])")
HTML_TAGS = {
    "fb-body": "section",
    "subtitle": "p",
    "text-author": "p",
    "stanza": "p",
    "empty-line": "hr",
}
MAX_HEADING_LEVEL = 6


def read_fb2(data: bytes) -> ExtractedText:
    """Extract the text, title and authors of the FictionBook in `data`."""
    markup = IMAGE_PATTERN.sub(b"", data)
    if len(markup) > MAX_MARKUP_BYTES:
        raise make_book_too_long_error()
    source = decode_bytes(markup)
    check_book_length(TAG_PATTERN.sub(" ", source))
    book = parse_html(RESERVED_TAG_PATTERN.sub(r"\1fb-\2", source))
    if book.find(".//fb-body") is None:
        raise IngestionError("This is not a FictionBook inside. Get a new copy.")
    title = book.findtext(".//title-info/book-title", "")
    authors = list(map(_format_author, book.iterfind(".//title-info/author")))
    etree.strip_elements(book, "description", "stylesheet", "binary")
    for element in list(book.iter()):
        _convert_to_html(element)
    document = join_blocks(iter_blocks(book))
    return document._replace(title=title, author=", ".join(filter(None, authors)))


def _format_author(author: HtmlElement) -> str:
    names = [author.findtext(tag) for tag in ("first-name", "middle-name", "last-name")]
    return " ".join(filter(None, names)) or author.findtext("nickname", "")


def _convert_to_html(element: HtmlElement) -> None:
    if element.tag == "fb-title":
        level = min(len(list(element.iterancestors("section"))), MAX_HEADING_LEVEL)
        text = " ".join(" ".join(line.text_content() for line in element).split()) or element.text
        element.clear(keep_tail=True)
        element.tag, element.text = f"h{level or 1}", text
    elif element.tag == "v":  # a line of verse
        element.tail = None
        etree.SubElement(element, "br")
    elif element.tag == "a" and element.get("type") == "note":
        element.set("role", "doc-noteref")
    elif element.tag == "fb-body" and element.get("name") in ("notes", "comments"):
        element.set("role", "doc-endnotes")
    if element.tag in HTML_TAGS:
        element.tag = HTML_TAGS[element.tag]
