"""Reads a plain text file."""

import re

from annotation.ingestion.apparatus.imprints import find_gutenberg_body
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.text.decoding import decode_bytes

HEADER_FIELD_PATTERN = re.compile(r"^(Title|Author): (\S.{0,300})", re.MULTILINE)


def read_plain_text(data: bytes) -> ExtractedText:
    """Decode a plain text file. Only a Project Gutenberg header supplies a title and an author."""
    text = decode_bytes(data)
    fields = dict(HEADER_FIELD_PATTERN.findall(text, 0, find_gutenberg_body(text).start))
    return ExtractedText(text, title=fields.get("Title", ""), author=fields.get("Author", ""))
