"""Reads the text of a photo or a scanned image by OCR."""

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import ExtractedText
from annotation.ingestion.readers.layout.columns import split_into_columns
from annotation.ingestion.readers.layout.paragraphs import join_into_paragraphs
from annotation.ingestion.readers.ocr.pages import (
    ILLEGIBLE_MESSAGE,
    build_ocr_result,
    format_illegible_warning,
    recognize_pages,
)


def read_image(data: bytes) -> ExtractedText:
    """Recognize the text of the image file `data`, or raise `IngestionError` if it has none."""
    pages = recognize_pages(data)
    text = join_into_paragraphs(
        [column for page in pages.values() for column in split_into_columns(page.lines)]
    )
    if not text:
        raise IngestionError(ILLEGIBLE_MESSAGE)
    return ExtractedText(text, warning=format_illegible_warning(pages), ocr=build_ocr_result(pages))
