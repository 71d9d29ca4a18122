"""Reads the text of a PDF in reading order, by OCR where a page is a scan."""

from typing import Any

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.readers.layout.columns import TextLine, split_into_columns
from annotation.ingestion.readers.layout.drop_capitals import join_drop_capitals
from annotation.ingestion.readers.layout.headers_footers import remove_headers_and_footers
from annotation.ingestion.readers.layout.paragraphs import join_into_paragraphs
from annotation.ingestion.readers.ocr.limits import MAX_SCANNED_PAGE_COUNT, check_scanned_page_count
from annotation.ingestion.readers.ocr.pages import (
    ILLEGIBLE_MESSAGE,
    ScannedPage,
    build_ocr_result,
    describe_unread_pages,
    format_illegible_warning,
    recognize_pages,
)
from annotation.ingestion.readers.pdf.entry_point import extract_pages
from annotation.ingestion.readers.pdf.font_encoding import repair_cyrillic
from annotation.ingestion.readers.pdf.scans import find_scanned_pages, is_illustration_text
from annotation.ingestion.sandbox import run_in_sandbox

PDF_TOO_LARGE_MESSAGE = (
    "This PDF is too big or too complex for us to read. Save only the pages that you need."
)
TOO_MANY_SCANS_NOTICE = f"The limit is {MAX_SCANNED_PAGE_COUNT} scanned pages a file."


def read_pdf(data: bytes, is_book: bool = False) -> ExtractedText:
    """Extract the text, title and author of the PDF in `data`.

    Pages that were not read are listed in the warning. If the PDF is a scan that is illegible or
    has too many pages, raise `IngestionError`.
    """
    document = run_in_sandbox(
        extract_pages, data, is_book, limit_error_message=PDF_TOO_LARGE_MESSAGE
    )
    pages = document.pop("pages")
    bodies = remove_headers_and_footers(
        [_load_lines(page["lines"]) for page in pages], [page["height"] for page in pages]
    )
    scan_indexes = find_scanned_pages(pages, bodies)
    blocks_by_index = {
        index: [body, *map(_load_lines, page["rotated_blocks"])]
        for index, (page, body) in enumerate(zip(pages, bodies, strict=True))
        if index not in scan_indexes and (body or page["rotated_blocks"])
    }
    scans, warning = _recognize_scans(data, scan_indexes, text_page_count=len(blocks_by_index))
    blocks_by_index |= {index: [scan.lines] for index, scan in scans.items()}
    text = join_into_paragraphs(
        [
            column
            for index in sorted(blocks_by_index)
            for block in blocks_by_index[index]
            for column in split_into_columns(block)
        ]
    )
    if not text and scan_indexes:
        raise IngestionError(ILLEGIBLE_MESSAGE)
    return ExtractedText(text, warning=warning, ocr=build_ocr_result(scans), **document)


def read_pdf_book(data: bytes) -> ExtractedText:
    """Call `read_pdf` with the word limit for a book instead of that for one text."""
    return read_pdf(data, is_book=True)


def _load_lines(rows: list[list[Any]]) -> list[TextLine]:
    """Return the repaired lines of `rows`, which are `TextLine` tuples after a JSON round trip."""
    return join_drop_capitals(repair_cyrillic([TextLine(*row) for row in rows]))


def _recognize_scans(
    data: bytes, scan_indexes: list[int], text_page_count: int
) -> tuple[dict[int, ScannedPage], str]:
    """Return the pages at `scan_indexes` that are not mere illustrations, and a warning."""
    if not scan_indexes:
        return {}, ""
    if MAX_SCANNED_PAGE_COUNT < len(scan_indexes) <= text_page_count:
        # A book with many full-page illustrations is still read.
        return {}, f"{describe_unread_pages(scan_indexes)} {TOO_MANY_SCANS_NOTICE}"
    check_scanned_page_count(len(scan_indexes))
    try:
        scans = recognize_pages(data, scan_indexes)
    except IngestionError as error:
        if not text_page_count:
            raise
        return {}, f"{describe_unread_pages(scan_indexes)} {error}"
    if text_page_count:
        scans = {
            index: scan
            for index, scan in scans.items()
            if not is_illustration_text(scan.lines, scan.illegible_line_count)
        }
    return scans, format_illegible_warning(scans)
