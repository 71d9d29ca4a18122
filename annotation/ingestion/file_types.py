"""Detects unsupported file formats, and files whose content does not match their suffix."""

from annotation.ingestion.archives import ZIP_SIGNATURE
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.registry import IMAGE_SUFFIXES

SAVE_AS_DOCUMENT_ADVICE = "Save it as Word (.docx), PDF or plain text (.txt)."
SAVE_AS_TABLE_ADVICE = "Save it as Excel (.xlsx) or CSV."
SAVE_AS_IMAGE_ADVICE = "Save it as JPEG (.jpg) or PNG."
# Maps a suffix to the format's description and the advice for the user.
UNSUPPORTED_FORMATS = {
    suffix: (description, advice)
    for suffixes, description, advice in [
        (".dot .dotx", "a Word template", SAVE_AS_DOCUMENT_ADVICE),
        (".pages", "an Apple Pages document", SAVE_AS_DOCUMENT_ADVICE),
        (".gdoc", "a link to a Google document", SAVE_AS_DOCUMENT_ADVICE),
        (".ppt .key .odp", "a presentation", "Save it as PowerPoint (.pptx) or PDF."),
        (".numbers", "an Apple Numbers spreadsheet", SAVE_AS_TABLE_ADVICE),
        (".json", "a JSON file", "Save it as JSON Lines (.jsonl), with an object on each line."),
        (".mobi .azw .azw3 .djvu", "an e-book", "Save it as EPUB or PDF."),
        (".mht .mhtml .webarchive", "a web archive", "Save it as a web page (.html) or PDF."),
        (".rar .7z .gz .tar .tgz", "an archive", "Unpack it, or save it as ZIP."),
        (".gif .bmp .avif .svg", "a kind of picture", SAVE_AS_IMAGE_ADVICE),
    ]
    for suffix in suffixes.split()
}

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
ENCRYPTED_OFFICE_MARKER = "EncryptedPackage".encode("utf-16-le")
# Each row holds a format's magic bytes, its description, its allowed suffixes, and the advice for a
# file with any other suffix.
FILE_SIGNATURES: list[tuple[bytes | tuple[bytes, ...], str, str, str]] = [
    (b"%PDF-", "a PDF", ".pdf", "Rename it to end in .pdf."),
    (b"{\\rtf", "a Rich Text document", ".rtf .doc", "Rename it to end in .rtf."),
    (OLE_SIGNATURE, "an old Office file", ".doc .rtf .xls .xlsx", "Save it as .docx or .xlsx."),
    (
        ZIP_SIGNATURE,
        "a ZIP or an office document",
        ".zip .docx .pptx .odt .epub .xlsx .xls .ods",
        "Open it, and save it as .docx, .xlsx or .zip.",
    ),
    (
        (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*"),
        "a picture",
        " ".join(IMAGE_SUFFIXES),
        "Rename it to end in .jpg.",
    ),
    ((b"GIF87a", b"GIF89a"), "a GIF picture", "", SAVE_AS_IMAGE_ADVICE),
    (
        (b"<!DOCTYPE html", b"<!DOCTYPE HTML", b"<!doctype html", b"<html", b"<HTML"),
        "a web page",
        ".html .htm .xhtml .md .markdown",
        "Rename it to end in .html.",
    ),
]


def make_unsupported_format_error(suffix: str) -> IngestionError:
    """Return an error that names the format of `suffix` and says how to convert the file."""
    description, advice = UNSUPPORTED_FORMATS.get(
        suffix, ("a kind of file", SAVE_AS_DOCUMENT_ADVICE)
    )
    return IngestionError(f"This is {description} ({suffix}) that we do not read. {advice}")


def check_file_signature(suffix: str, data: bytes) -> None:
    """Raise `IngestionError` if `data` is an encrypted Office file or does not match `suffix`."""
    if data.startswith(OLE_SIGNATURE) and ENCRYPTED_OFFICE_MARKER in data:
        raise IngestionError("This file is locked with a password. Save a copy without one.")
    header = data[:100].lstrip(b"\xef\xbb\xbf \t\r\n")
    for signatures, description, suffixes, advice in FILE_SIGNATURES:
        if header.startswith(signatures) and suffix not in suffixes.split():
            raise IngestionError(
                f"This is not readable as {suffix or 'text'}: it is really {description}. {advice}"
            )
