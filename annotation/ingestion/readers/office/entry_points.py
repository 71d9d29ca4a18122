"""The functions that the sandbox calls to convert each office format to blocks of text."""

import re
from typing import TYPE_CHECKING

from annotation.ingestion.extracted_text import TextBlock
from annotation.ingestion.readers.office.docx_markup import simplify_docx
from annotation.ingestion.readers.office.odt_markup import simplify_odt
from annotation.ingestion.readers.office.pptx_markup import simplify_pptx
from annotation.ingestion.readers.office.rtf_markup import simplify_rtf

if TYPE_CHECKING:
    from anydoc import Format

RTF_SIGNATURE_PATTERN = re.compile(rb"[\xef\xbb\xbf\s]*(?={\\rtf)")


def convert_docx(data: bytes) -> list[TextBlock]:
    return _convert_document(simplify_docx(data), "docx")


def convert_odt(data: bytes) -> list[TextBlock]:
    return _convert_document(simplify_odt(data), "odt")


def convert_pptx(data: bytes) -> list[TextBlock]:
    return _convert_document(simplify_pptx(data), "pptx")


def convert_doc_or_rtf(data: bytes) -> list[TextBlock]:
    if match := RTF_SIGNATURE_PATTERN.match(data):
        return _convert_document(simplify_rtf(data[match.end() :]), "rtf")
    return _convert_document(data, "doc")


def _convert_document(data: bytes, file_format: Format) -> list[TextBlock]:
    # Imported here, so that only the sandbox process loads anydoc.
    from annotation.ingestion.readers.office.conversion import convert_to_blocks  # noqa: PLC0415

    return convert_to_blocks(data, file_format)
