"""Decodes bytes whose character encoding is unknown."""

import re

import chardet

from annotation.ingestion.errors import IngestionError

# The encodings that editors and spreadsheets write. Without this restriction, chardet detects short
# English text as a Baltic encoding.
CANDIDATE_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "mac-roman",
    "cp1251",
    "koi8-r",
    "cp866",
)
# chardet follows the declaration of an HTML or XML file only if its encoding is a candidate.
LEGACY_DECLARATION_PATTERN = re.compile(
    rb"""<(?:meta|\?xml)\b[^<>]*(?:charset|encoding) ?= ?["']?(?!utf)\w""",
    re.IGNORECASE,
)
MAX_DECLARATION_OFFSET = 4096


def decode_bytes(data: bytes) -> str:
    """Decode `data` with its declared or detected encoding, or raise `IngestionError`."""
    is_declared = LEGACY_DECLARATION_PATTERN.search(data, 0, MAX_DECLARATION_OFFSET)
    candidates = None if is_declared else CANDIDATE_ENCODINGS
    detection = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=candidates, prefer_superset=True
    )
    try:
        return data.decode(detection["encoding"] or "")
    except LookupError, UnicodeError:
        raise IngestionError("This is not readable as text. Save it as UTF-8 text.") from None
