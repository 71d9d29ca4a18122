"""Reads the chapters of an EPUB in reading order."""

import posixpath
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from annotation.ingestion.archives import Archive
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import BLOCK_SEPARATOR, ExtractedText, Heading
from annotation.ingestion.limits import (
    MAX_BOOK_CHARACTER_COUNT,
    TOO_COMPLEX_MESSAGE,
    make_book_too_long_error,
)
from annotation.ingestion.readers.html import MAX_TAG_COUNT, iter_blocks, join_blocks, parse_html
from annotation.ingestion.readers.safe_xml import CORRUPT_FILE_MESSAGE, parse_metadata_xml
from annotation.ingestion.text.decoding import decode_bytes

MAX_MARKUP_BYTES = 25 * 2**20
ENCRYPTION_PATH = "META-INF/encryption.xml"


def read_epub(data: bytes) -> ExtractedText:
    """Extract the text, title, authors and licence of the EPUB in `data`."""
    archive = Archive(data, "EPUB")
    container = parse_metadata_xml(archive.read_entry("META-INF/container.xml"))
    rootfile = container.find(".//{*}rootfile")
    if rootfile is None:
        raise IngestionError(CORRUPT_FILE_MESSAGE)
    package_path = rootfile.get("full-path", "")
    package = parse_metadata_xml(archive.read_entry(package_path))
    chapter_paths = _list_chapter_paths(package, posixpath.dirname(package_path))
    if _find_encrypted_paths(archive).intersection(chapter_paths):
        raise IngestionError("This book is locked against copying (DRM). Use a copy that is not.")
    archive.check_size(chapter_paths)
    if archive.get_uncompressed_size(chapter_paths) > MAX_MARKUP_BYTES:
        raise make_book_too_long_error()
    chapters = [archive.read_entry(path) for path in chapter_paths]
    if sum(chapter.count(b"<") for chapter in chapters) > MAX_TAG_COUNT:
        raise IngestionError(TOO_COMPLEX_MESSAGE)
    return _join_chapters(chapters)._replace(
        title=package.findtext(".//{*}title", ""),
        author=", ".join(
            creator.text for creator in package.iterfind(".//{*}creator") if creator.text
        ),
        licence=package.findtext(".//{*}rights", ""),
    )


def _join_chapters(chapters: list[bytes]) -> ExtractedText:
    """Return the text and headings of the XHTML `chapters`."""
    text = ""
    headings: list[Heading] = []
    file_offsets = []
    for markup in chapters:
        chapter = join_blocks(iter_blocks(parse_html(decode_bytes(markup))))
        if chapter.text:
            file_offsets.append(len(text))
            headings += (
                heading._replace(offset=len(text) + heading.offset) for heading in chapter.headings
            )
            text += chapter.text + BLOCK_SEPARATOR
        if len(text) > MAX_BOOK_CHARACTER_COUNT:
            raise make_book_too_long_error()
    return ExtractedText(text, headings=tuple(headings), file_offsets=tuple(file_offsets))


def _list_chapter_paths(package: Element, package_directory: str) -> list[str]:
    """Return the archive paths of the chapters in spine order.

    Images, the table of contents and non-linear items are excluded.
    """
    paths_by_id = {
        item.get("id"): posixpath.normpath(
            posixpath.join(package_directory, unquote(item.get("href", "")))
        )
        for item in package.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split()
    }
    spine = package.iterfind("{*}spine/{*}itemref")
    item_ids = dict.fromkeys(
        itemref.get("idref") for itemref in spine if itemref.get("linear") != "no"
    )
    return [paths_by_id[item_id] for item_id in item_ids if item_id in paths_by_id]


def _find_encrypted_paths(archive: Archive) -> set[str]:
    if ENCRYPTION_PATH not in archive.entry_names:
        return set()
    encryption = parse_metadata_xml(archive.read_entry(ENCRYPTION_PATH))
    references = encryption.iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
