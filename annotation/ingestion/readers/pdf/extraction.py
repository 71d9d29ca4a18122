"""Extracts lines of text and their coordinates from a PDF. Runs in the sandbox process."""

import io
import re
from itertools import islice
from random import Random
from typing import Any

from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import dict_value, resolve1, stream_value
from pdfminer.utils import decode_text

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import (
    MAX_BOOK_WORD_COUNT,
    MAX_WORD_COUNT,
    make_book_too_long_error,
    make_document_too_long_error,
)
from annotation.ingestion.readers.pdf.length_estimate import estimate_min_word_count
from annotation.ingestion.readers.pdf.page_summary import PageSummarizer

MAX_PAGE_COUNT = 1_000
MAX_CONTENT_STREAM_BYTES = 60 * 2**20
STRING_OPERAND_PATTERN = re.compile(rb"\((?:[^()\\]|\\.)*+\)|<[0-9A-Fa-f]++>")


def read_pages(data: bytes, is_book: bool) -> dict[str, object]:
    """Return the "pages" of the PDF in `data`, and its "title" and "author" if present."""
    try:
        document = PDFDocument(PDFParser(io.BytesIO(data)))
        return {
            "pages": _interpret_pages(_list_pages(document), is_book),
            **_read_metadata(document),
        }
    except PDFEncryptionError as error:
        raise IngestionError(
            "This PDF is locked with a password. Save a copy without one."
        ) from error
    except IngestionError, MemoryError:
        raise
    except Exception as error:  # pdfminer raises arbitrary exception types.
        raise IngestionError(
            "This is not a readable PDF. It may be damaged: get a new copy."
        ) from error


def _list_pages(document: PDFDocument) -> list[PDFPage]:
    """Return the pages of `document`, or raise `IngestionError` above `MAX_PAGE_COUNT`."""
    declared_page_count = resolve1(dict_value(document.catalog.get("Pages")).get("Count"))
    if not isinstance(declared_page_count, int) or declared_page_count <= MAX_PAGE_COUNT:
        pages = list(islice(PDFPage.create_pages(document), MAX_PAGE_COUNT + 1))
        if len(pages) <= MAX_PAGE_COUNT:
            return pages
    raise IngestionError(f"The limit is {MAX_PAGE_COUNT:,} pages a PDF. Split this one into parts.")


def _interpret_pages(pages: list[PDFPage], is_book: bool) -> list[dict[str, Any]]:
    """Return a summary of each of `pages`, raising early if the text is over the word limit."""
    max_word_count = MAX_BOOK_WORD_COUNT if is_book else MAX_WORD_COUNT
    text_byte_counts = _count_text_bytes(pages)
    resource_manager = PDFResourceManager()
    device = PageSummarizer(resource_manager)
    interpreter = PDFPageInterpreter(resource_manager, device)
    pages_by_index = {}
    # Pages are read in random order, so that those read so far are a sample for the estimate.
    for index in Random(0).sample(range(len(pages)), len(pages)):
        interpreter.process_page(pages[index])
        pages_by_index[index] = device.summarize_page()
        is_power_of_two = len(pages_by_index).bit_count() == 1
        if (
            is_power_of_two
            and estimate_min_word_count(pages_by_index, text_byte_counts) > max_word_count
        ):
            raise make_book_too_long_error() if is_book else make_document_too_long_error()
    return [pages_by_index[index] for index in range(len(pages))]


def _count_text_bytes(pages: list[PDFPage]) -> list[int]:
    """Return each page's total bytes of string operands, without the cost of computing layout."""
    text_byte_counts = []
    total_bytes = 0
    for page in pages:
        streams = [stream_value(content).get_data() for content in page.contents]
        total_bytes += sum(map(len, streams))
        if total_bytes > MAX_CONTENT_STREAM_BYTES:
            raise MemoryError
        text_byte_counts.append(
            sum(len(stream) - len(STRING_OPERAND_PATTERN.sub(b"", stream)) for stream in streams)
        )
    return text_byte_counts


def _read_metadata(document: PDFDocument) -> dict[str, str]:
    values = {
        name.lower(): resolve1(info.get(name))
        for info in document.info[:1]
        for name in ("Title", "Author")
    }
    return {name: decode_text(value) for name, value in values.items() if isinstance(value, bytes)}
