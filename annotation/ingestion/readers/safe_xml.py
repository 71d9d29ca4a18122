"""Parses the XML in office and EPUB files, rejecting entity and attribute list declarations.

No such format needs these declarations, and they allow entity expansion attacks.
"""

from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers import expat

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import TOO_COMPLEX_MESSAGE

MAX_METADATA_BYTES = 2 * 2**20
CORRUPT_FILE_MESSAGE = "This file is damaged. Open it, and save a new copy."


def validate_xml(data: bytes) -> None:
    """Raise `IngestionError` if `data` is malformed or unsafe XML, without building a tree."""
    parser = expat.ParserCreate()
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _reject_declaration
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise IngestionError(CORRUPT_FILE_MESSAGE) from error


def parse_metadata_xml(data: bytes) -> Element:
    """Validate and parse `data`, a metadata part of at most `MAX_METADATA_BYTES`."""
    if len(data) > MAX_METADATA_BYTES:
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    validate_xml(data)
    try:
        return fromstring(data)
    except ParseError as error:
        raise IngestionError(CORRUPT_FILE_MESSAGE) from error


def _reject_declaration(*_: object) -> None:
    raise IngestionError(CORRUPT_FILE_MESSAGE)
