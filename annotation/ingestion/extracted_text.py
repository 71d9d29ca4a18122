"""The result type of the document readers, and the removal of placeholder metadata."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from annotation.ingestion.apparatus.hints import remove_hints
from annotation.ingestion.ocr_result import OcrResult

BLOCK_SEPARATOR = "\n\n"
MAX_METADATA_LENGTH = 300
# Default values that applications write when the user has not set the field.
PLACEHOLDER_TITLE_PATTERN = re.compile(
    r"microsoft (?:word|powerpoint)\b.*|.*\.(?:docx?|pdf|rtf|odt|txt|html?|indd|qxd|tex|dvi|pages)"
    r"|\(?(?:untitled|unknown|unspecified|anonymous|no title|title|без названия|документ|layout"
    r"|chapter|глава|(?:word |new |untitled )?document|powerpoint presentation)\)?[ \d-]*"
    r"|(?:about:|\w+://|[a-z]:\\|/)\S.*"
    r"|(?![1-9]\d{1,3}$)[\W\d_]*",  # A short number, such as "1984", is a real title.
    re.IGNORECASE,
)
PLACEHOLDER_AUTHOR_PATTERN = re.compile(
    r"\(?(?:unknown|unspecified|anonymous|author|admin(?:istrator)?|owner|teacher|un-named|pc|hp"
    r"|dell|lenovo|python-docx|(?:[\w ]+ )?user|пользователь.*|администратор)\)?[ \d]*|[\W\d_]*",
    re.IGNORECASE,
)


class TextBlock(NamedTuple):
    """A paragraph, list item or table cell, or a heading if `heading_level` is 1 or more."""

    text: str
    heading_level: int = 0


class Heading(NamedTuple):
    """A heading that starts at `offset` in a document's text. Level 1 is the outermost."""

    offset: int
    level: int
    title: str


class ExtractedText(NamedTuple):
    """The text and metadata of one document. `warning` describes any part that was not read."""

    text: str
    title: str = ""
    author: str = ""
    url: str = ""
    licence: str = ""
    warning: str = ""
    ocr: OcrResult | None = None  # set if OCR read any of the text
    headings: tuple[Heading, ...] = ()
    file_offsets: tuple[int, ...] = ()  # where each of an e-book's files starts in `text`

    def remove_placeholder_metadata(self) -> ExtractedText:
        """Return a copy without a placeholder or overlong title or author.

        A heading at the start of the text replaces a missing title.
        """
        opening_heading = "".join(heading.title for heading in self.headings if not heading.offset)
        return self._replace(
            title=_discard_placeholder(PLACEHOLDER_TITLE_PATTERN, self.title)
            or _discard_placeholder(PLACEHOLDER_TITLE_PATTERN, opening_heading),
            author=_discard_placeholder(PLACEHOLDER_AUTHOR_PATTERN, self.author),
        )


def join_text_blocks(blocks: Iterable[TextBlock]) -> ExtractedText:
    """Return a document of `blocks`, separated by blank lines, with its headings located."""
    paragraphs = []
    headings = []
    offset = 0
    for text, heading_level in blocks:
        if heading_level:
            headings.append(Heading(offset, heading_level, remove_hints(text)))
        paragraphs.append(text)
        offset += len(text) + len(BLOCK_SEPARATOR)
    return ExtractedText(BLOCK_SEPARATOR.join(paragraphs), headings=tuple(headings))


def _discard_placeholder(placeholder_pattern: re.Pattern[str], value: str) -> str:
    """Return `value`, or "" if it is too long or matches `placeholder_pattern`."""
    if len(value) > MAX_METADATA_LENGTH or placeholder_pattern.fullmatch(value.strip()):
        return ""
    return value
