"""The readers of Word, OpenDocument, PowerPoint and Rich Text files."""

import re
from collections.abc import Callable, Iterator

from annotation.ingestion.archives import Archive, build_zip
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText, TextBlock, join_text_blocks
from annotation.ingestion.limits import TOO_COMPLEX_MESSAGE
from annotation.ingestion.readers.office import entry_points
from annotation.ingestion.readers.safe_xml import parse_metadata_xml, validate_xml
from annotation.ingestion.sandbox import run_in_sandbox

# The parsers allocate a few hundred bytes per element, and twice that per attribute.
MAX_NODE_COUNT = 450_000
MAX_XML_BYTES = 40 * 2**20
METADATA_PATHS = ("docProps/core.xml", "meta.xml")
# The XML parts of a package, except those that hold no text and can be most of its size.
TEXT_PART_PATTERN = re.compile(r"(?!.*(?:/theme/|stylesWithEffects)).*\.(?:xml|rels)")


def read_docx(data: bytes) -> ExtractedText:
    """Extract the text, title and author of a Word document, with tracked changes accepted."""
    return _read_package(data, "Word", r"word/document\d*\.xml", entry_points.convert_docx)


def read_pptx(data: bytes) -> ExtractedText:
    """Extract the slides, title and author of a PowerPoint presentation."""
    return _read_package(data, "PowerPoint", r"ppt/presentation\.xml", entry_points.convert_pptx)


def read_odt(data: bytes) -> ExtractedText:
    """Extract the text, title and author of an OpenDocument text."""
    return _read_package(data, "OpenDocument", r"content\.xml", entry_points.convert_odt)


def read_doc_or_rtf(data: bytes) -> ExtractedText:
    """Extract the text of a Word 97–2003 or Rich Text document. A .doc file may be either."""
    return _convert_in_sandbox(entry_points.convert_doc_or_rtf, data)


def _read_package(
    data: bytes, format_name: str, main_part_pattern: str, convert: Callable[[bytes], object]
) -> ExtractedText:
    """Read the ZIP-based document `data`, which must have a part matching `main_part_pattern`."""
    archive = Archive(data, format_name)
    if not any(re.fullmatch(main_part_pattern, name) for name in archive.entry_names):
        raise IngestionError(
            f"This is not in {format_name} format inside. Open it, and save a new copy."
        )
    document = _convert_in_sandbox(convert, build_zip(_iter_text_parts(archive)))
    for path in METADATA_PATHS:
        if path in archive.entry_names:
            metadata = parse_metadata_xml(archive.read_entry(path))
            return document._replace(
                title=metadata.findtext(".//{*}title", ""),
                # In OpenDocument, "creator" is the last person who saved the file.
                author=metadata.findtext(".//{*}initial-creator")
                or metadata.findtext(".//{*}creator", ""),
            )
    return document


def _convert_in_sandbox(convert: Callable[[bytes], object], data: bytes) -> ExtractedText:
    blocks = run_in_sandbox(convert, data, limit_error_message=TOO_COMPLEX_MESSAGE)
    return join_text_blocks(TextBlock(*block) for block in blocks)


def _iter_text_parts(archive: Archive) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each XML part, after checking it against the limits."""
    part_names = list(filter(TEXT_PART_PATTERN.fullmatch, archive.entry_names))
    archive.check_size(part_names)
    if archive.get_uncompressed_size(part_names) > MAX_XML_BYTES:
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    node_count = 0
    for name in part_names:
        part = archive.read_entry(name)
        # Opening tags, plus two nodes per attribute.
        node_count += part.count(b"<") - part.count(b"</") + 2 * part.count(b'="')
        if node_count > MAX_NODE_COUNT:
            raise IngestionError(TOO_COMPLEX_MESSAGE)
        if part:
            validate_xml(part)
            yield name, part
