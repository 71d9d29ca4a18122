"""The record that ingestion produces: a normalized text and its metadata."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from annotation.ingestion.apparatus.hints import remove_hints
from annotation.ingestion.apparatus.separation import separate_raw_text
from annotation.ingestion.apparatus.source_text import SourceText
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import MAX_CHARACTER_COUNT, check_text_length
from annotation.ingestion.ocr_result import OcrResult
from annotation.ingestion.text.normalization import compute_checksum, normalize_line

FALLBACK_TITLE_WORD_COUNT = 8

# The column names of import files.
METADATA_FIELDS = (
    "title",
    "level",
    "value",
    "scale",
    "rater",
    "blind",
    "moderated_value",
    "group",
    "collection",
    "author",
    "url",
    "licence",
    "tags",
    "language",
)
RECORD_FIELDS = ("id", "text", "private", *METADATA_FIELDS)
# These fields are indexed, and PostgreSQL limits the size of an index entry.
MAX_FIELD_LENGTHS = {"collection": 500, "rater": 500}
# By heading without its spaces and punctuation.
FIELD_NAME_ALIASES = {
    "license": "licence",
    "private": "private",
    "isprivate": "private",
    "moderatedvalue": "moderated_value",
}
# Any other value of "private" makes a record private, so that a misspelling never publishes it.
NOT_PRIVATE_VALUES = frozenset(
    {"", "no", "n", "false", "f", "0", "public", "shared", "нет", "ложь"}
)


@dataclass(frozen=True)
class Record:
    """A normalized text with the metadata from its source."""

    text: str  # the reading passage
    location: str = ""  # position in the source file, for messages, such as "row 3"
    id: str | int = ""
    title: str = ""
    # Rating fields are not parsed here, because the level scale is known only on import.
    level: str = ""
    value: str = ""
    scale: str = ""
    rater: str = ""
    blind: str = ""
    moderated_value: str = ""
    group: str = ""  # common to the versions of one text
    has_group_field: bool = False  # distinguishes an empty `group` from a missing one
    is_private: bool = False
    collection: str = ""
    author: str = ""
    url: str = ""
    licence: str = ""
    tags: str = ""  # unparsed, separated by commas or semicolons
    language: str = ""  # unparsed
    warning: str = ""  # describes any part of the file that was not read
    ocr: OcrResult | None = None  # set if OCR read any of the text
    publisher_difficulty: float | None = None
    moderated_difficulty: float | None = None  # parsed from `moderated_value` on import
    source: SourceText | None = None  # the whole text, if it has apparatus

    def with_source(self, source: SourceText) -> Record:
        """Return a copy whose text is the reading passage of `source`."""
        return replace(self, text=source.passage, source=source if source.spans else None)

    def keep_apparatus(self) -> Record:
        """Return a copy whose text includes all of its apparatus."""
        return self.with_source(self.source.keep_all_spans()) if self.source else self

    def count_removed_words(self) -> dict[str, int]:
        return self.source.count_removed_words() if self.source else {}

    @property
    def whole_text(self) -> str:
        """The text with its apparatus."""
        return self.source.body if self.source else self.text

    @property
    def display_title(self) -> str:
        """The title, or the first words of the text if the title is empty."""
        words = self.text[:200].partition("\n")[0].split()
        ellipsis = "…" if len(words) > FALLBACK_TITLE_WORD_COUNT else ""
        return self.title or " ".join(words[:FALLBACK_TITLE_WORD_COUNT]) + ellipsis


def normalize_field_name(heading: object) -> str:
    """Return the canonical field name for the column heading or JSON key `heading`."""
    name = str(heading).strip().strip("\ufeff\u200b\"'").casefold()
    return FIELD_NAME_ALIASES.get("".join(filter(str.isalnum, name)), name)


def make_record(fields: Mapping[str, object], location: str = "") -> Record:
    """Validate and normalize the `fields` of a table row, a document or a form.

    `location` is the record's position in its file, such as "row 3", for error messages.
    """
    cells = {
        name: _convert_cell_to_string(name, fields.get(name), location) for name in RECORD_FIELDS
    }
    check_text_length(cells["text"], location)
    for name in RECORD_FIELDS:
        if len(cells[name]) > MAX_FIELD_LENGTHS.get(name, MAX_CHARACTER_COUNT):
            raise IngestionError(
                f"The {name} in {location or 'this file'} is far too long. Shorten it."
            )
    raw_id = fields.get("id")
    metadata = {
        name: normalize_line(remove_hints(cells[name])) if cells[name] else ""
        for name in METADATA_FIELDS
    }
    source = separate_raw_text(cells["text"])
    if metadata["blind"] or metadata["moderated_value"]:
        # These columns come from an export, whose text is exactly the wording that was rated.
        source = source.keep_all_spans()
    return Record(
        text=source.passage,
        source=source if source.spans else None,
        location=location,
        id=raw_id if isinstance(raw_id, int) else normalize_line(cells["id"]),
        title=metadata["title"],
        level=metadata["level"],
        value=metadata["value"],
        scale=metadata["scale"],
        rater=metadata["rater"],
        blind=metadata["blind"],
        moderated_value=metadata["moderated_value"],
        group=metadata["group"],
        has_group_field="group" in fields,
        is_private=normalize_line(cells["private"]).casefold() not in NOT_PRIVATE_VALUES,
        collection=metadata["collection"],
        author=metadata["author"],
        url=metadata["url"],
        licence=metadata["licence"],
        tags=metadata["tags"],
        language=metadata["language"],
    )


def propagate_privacy(records: Sequence[Record]) -> list[Record]:
    """Return `records`, with `is_private` set on each that has the text of a private record."""
    checksums = {compute_checksum(record.text) for record in records if record.is_private}
    return [
        replace(record, is_private=True)
        if checksums and compute_checksum(record.text) in checksums
        else record
        for record in records
    ]


def _convert_cell_to_string(name: str, cell: object, location: str) -> str:
    """Return `cell`, the value of the field `name`, as a string. Only "tags" may be a list."""
    if name == "tags" and isinstance(cell, list):
        return ", ".join(_convert_cell_to_string("tag", tag, location) for tag in cell)
    if isinstance(cell, list | dict):
        raise IngestionError(
            f"In {location}, “{name}” should be text or a number, not a list or object."
        )
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
