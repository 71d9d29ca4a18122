"""Limits on the length of a text or a book, and on the number of rows in a file."""

from annotation.ingestion.errors import IngestionError

MAX_WORD_COUNT = 200_000
MAX_CHARACTER_COUNT = 10 * MAX_WORD_COUNT
# A document is read up to these limits, so that it can be split into chapters.
MAX_BOOK_WORD_COUNT = 1_000_000
MAX_BOOK_CHARACTER_COUNT = 7 * MAX_BOOK_WORD_COUNT
MAX_ROW_COUNT = 250_000
# A large file from the command line may exceed MAX_ROW_COUNT if its rows average this size.
MIN_BYTES_PER_ROW = 100
TOO_COMPLEX_MESSAGE = (
    "This file has too much formatting for us to read. Save it as plain text (.txt)."
)


def is_text_too_long(text: str) -> bool:
    """Return whether `text` exceeds `MAX_CHARACTER_COUNT` or `MAX_WORD_COUNT`."""
    return len(text) > MAX_CHARACTER_COUNT or len(text.split()) > MAX_WORD_COUNT


def check_text_length(text: str, location: str = "") -> None:
    """Raise `IngestionError` if `text` is over the limit for one text."""
    if is_text_too_long(text):
        raise make_text_too_long_error(location)


def check_book_length(text: str) -> None:
    """Raise `IngestionError` if `text` is too long even to be split into chapters."""
    if len(text) > MAX_BOOK_CHARACTER_COUNT or len(text.split()) > MAX_BOOK_WORD_COUNT:
        raise make_book_too_long_error()


def check_row_count(row_count: int, data: bytes) -> None:
    """Raise `IngestionError` if `row_count` exceeds the limit for a file the size of `data`."""
    limit = max(MAX_ROW_COUNT, len(data) // MIN_BYTES_PER_ROW)
    if row_count > limit:
        raise IngestionError(f"This file is over the limit of {limit:,} rows. Split it into parts.")


def make_text_too_long_error(location: str = "") -> IngestionError:
    """Return the error for an overlong text. `location` is its position, such as "row 3"."""
    location_phrase = f" in {location}" if location else ""
    return IngestionError(
        f"The text{location_phrase} is over the limit of {MAX_WORD_COUNT:,} words "
        f"({MAX_CHARACTER_COUNT:,} characters). Split it into parts."
    )


def make_document_too_long_error() -> IngestionError:
    """Return the error for a document that is too long unless it is split into chapters."""
    return IngestionError(
        f"This is over the limit of {MAX_WORD_COUNT:,} words ({MAX_CHARACTER_COUNT:,} characters) "
        "for one text. Add the file again with “Split books into chapters” ticked, or give a "
        "command --by-chapter."
    )


def make_book_too_long_error() -> IngestionError:
    """Return the error for a document over `MAX_BOOK_WORD_COUNT` or its character limit."""
    return IngestionError(
        f"This is over the limit of {MAX_WORD_COUNT:,} words for a text, and of "
        f"{MAX_BOOK_WORD_COUNT:,} for a book that is added by chapter. Split it into parts."
    )
