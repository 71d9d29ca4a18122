"""The protocol that every document reader follows, and the formats that have a reader.

To add a format, write a `DocumentReader` and list it in `DOCUMENT_FORMATS`. Uploads, URLs, ZIP
entries, the commands and the lists of formats that users see all read this registry.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Protocol

from annotation.ingestion.extracted_text import ExtractedText


class DocumentReader(Protocol):
    """A function that extracts the text and metadata of one document."""

    def __call__(self, data: bytes, /) -> ExtractedText:
        """Return the content of the file `data`, or raise `IngestionError`."""


@dataclass(frozen=True)
class DocumentFormat:
    """A file format that holds one document."""

    label: str  # the format's name in pages and help texts
    reader_name: str  # a `DocumentReader` in this package, as "module:function"
    suffixes: tuple[str, ...]
    content_types: tuple[str, ...] = ()  # the HTTP media types that select the first suffix
    # Replaces `reader_name` for a book, if that reader stops at the word limit for one text.
    book_reader_name: str = ""

    def load_reader(self, *, is_book: bool = False) -> DocumentReader:
        """Import the reader. Its libraries are slow to import, and few processes need them."""
        reader_name = (
            self.book_reader_name if is_book and self.book_reader_name else self.reader_name
        )
        reader: DocumentReader = resolve_name(f"{__package__}.{reader_name}")
        return reader


IMAGE_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".tif", ".tiff", ".heic", ".heif")
IMAGE_CONTENT_TYPES = ("image/jpeg", "image/png", "image/webp", "image/tiff", "image/heic")
PLAIN_TEXT_FORMAT = DocumentFormat(
    "plain text", "plain_text:read_plain_text", (".txt", ".text"), ("text/plain",)
)
DOCUMENT_FORMATS = (
    DocumentFormat(
        "Word",
        "office.reader:read_docx",
        (".docx",),
        ("application/vnd.openxmlformats-officedocument.wordprocessingml.document",),
    ),
    DocumentFormat("Word", "office.reader:read_doc_or_rtf", (".doc",), ("application/msword",)),
    DocumentFormat(
        "PDF", "pdf.reader:read_pdf", (".pdf",), ("application/pdf",), "pdf.reader:read_pdf_book"
    ),
    DocumentFormat(
        "PowerPoint",
        "office.reader:read_pptx",
        (".pptx",),
        ("application/vnd.openxmlformats-officedocument.presentationml.presentation",),
    ),
    DocumentFormat(
        "ODT", "office.reader:read_odt", (".odt",), ("application/vnd.oasis.opendocument.text",)
    ),
    DocumentFormat(
        "RTF", "office.reader:read_doc_or_rtf", (".rtf",), ("application/rtf", "text/rtf")
    ),
    DocumentFormat("EPUB", "epub:read_epub", (".epub",), ("application/epub+zip",)),
    DocumentFormat("FB2", "fb2:read_fb2", (".fb2",), ("application/x-fictionbook+xml",)),
    DocumentFormat(
        "SRT or VTT subtitles",
        "subtitles:read_subtitles",
        (".srt", ".vtt"),
        ("application/x-subrip", "text/vtt"),
    ),
    DocumentFormat(
        "web pages",
        "html_article:read_html",
        (".html", ".htm", ".xhtml"),
        ("text/html", "application/xhtml+xml"),
    ),
    DocumentFormat("Markdown", "markdown:read_markdown", (".md", ".markdown"), ("text/markdown",)),
    DocumentFormat(
        "photos and scans", "ocr.reader:read_image", IMAGE_SUFFIXES, IMAGE_CONTENT_TYPES
    ),
    PLAIN_TEXT_FORMAT,
)
FORMATS_BY_SUFFIX = {
    suffix: document_format
    for document_format in DOCUMENT_FORMATS
    for suffix in document_format.suffixes
}
SUFFIX_BY_CONTENT_TYPE = {
    content_type: document_format.suffixes[0]
    for document_format in DOCUMENT_FORMATS
    for content_type in document_format.content_types
}
DOCUMENT_FORMAT_LABELS = ", ".join(
    dict.fromkeys(document_format.label for document_format in DOCUMENT_FORMATS)
)
