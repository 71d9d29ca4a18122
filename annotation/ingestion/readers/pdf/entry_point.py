"""The function that the sandbox calls to read a PDF."""

from typing import Any


def extract_pages(data: bytes, is_book: bool) -> dict[str, Any]:
    """Return the pages and metadata of the PDF in `data`."""
    # Imported here, so that only the sandbox process loads pdfminer (17 MB).
    from annotation.ingestion.readers.pdf.extraction import read_pages  # noqa: PLC0415

    return read_pages(data, is_book)
