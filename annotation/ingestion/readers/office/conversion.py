"""Flattens anydoc's document model to blocks of text. Runs in the sandbox process.

Only `anydoc.to_document` is called, which never uses the network.
"""

from collections.abc import Iterable, Iterator

import anydoc

from annotation.ingestion.apparatus.hints import mark_apparatus
from annotation.ingestion.apparatus.spans import ApparatusKind
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.extracted_text import TextBlock
from annotation.ingestion.limits import TOO_COMPLEX_MESSAGE, check_book_length
from annotation.ingestion.readers.safe_xml import CORRUPT_FILE_MESSAGE
from annotation.ingestion.readers.typography import format_list_marker

LIST_TYPES_BY_MARKER = {
    "decimal": "1",
    "lower_alpha": "a",
    "upper_alpha": "A",
    "lower_roman": "i",
    "upper_roman": "I",
}


def convert_to_blocks(data: bytes, file_format: anydoc.Format) -> list[TextBlock]:
    """Return the paragraphs of the document `data` in reading order, followed by its notes."""
    try:
        document = anydoc.to_document(data, file_format)
    except anydoc.EncryptedError as error:
        raise IngestionError(
            "This file is locked with a password. Save a copy without one."
        ) from error
    except anydoc.ResourceLimitError as error:
        raise IngestionError(TOO_COMPLEX_MESSAGE) from error
    except anydoc.ConvertError as error:
        raise IngestionError(CORRUPT_FILE_MESSAGE) from error
    note_marks = {note.id: f"[{number}]" for number, note in enumerate(document.notes, start=1)}
    flattener = _BlockFlattener(note_marks, has_speaker_notes=file_format == "pptx")
    blocks = list(flattener.iter_blocks(document.blocks))
    for note in document.notes:
        blocks += _mark_as_notes(
            _prepend_marker(note_marks[note.id], flattener.iter_blocks(note.blocks))
        )
    check_book_length(" ".join(block.text for block in blocks))
    return blocks


class _BlockFlattener:
    """Converts nested blocks to text. `note_marks` maps the id of each note to its mark."""

    def __init__(self, note_marks: dict[str, str], *, has_speaker_notes: bool) -> None:
        self._note_marks = note_marks
        self._has_speaker_notes = has_speaker_notes

    def iter_blocks(self, blocks: Iterable[anydoc.Block]) -> Iterator[TextBlock]:
        for block in blocks:
            if block.list:
                yield from self._iter_list_items(block.list)
            elif block.table:
                for row in block.table.grid:
                    for slot in row:
                        yield from self.iter_blocks(slot.cell.blocks if slot.cell else ())
            elif block.blocks:
                # anydoc represents the speaker notes of a slide as a block quote.
                quoted_blocks = self.iter_blocks(block.blocks)
                yield from (
                    _mark_as_notes(quoted_blocks) if self._has_speaker_notes else quoted_blocks
                )
            elif block.kind == "code_block":
                yield TextBlock(block.text or "")
            elif text := self._join_inlines(block.content or ()).strip():
                yield TextBlock(text, block.level or 0)

    def _iter_list_items(self, item_list: anydoc.List) -> Iterator[TextBlock]:
        list_type = LIST_TYPES_BY_MARKER.get(item_list.marker)
        for number, item in enumerate(item_list.items, start=item_list.start):
            default_marker = format_list_marker(number, list_type) if list_type else ""
            yield from _prepend_marker(
                item.marker_label or default_marker, self.iter_blocks(item.blocks)
            )

    def _join_inlines(self, inlines: Iterable[anydoc.Inline]) -> str:
        return "".join(map(self._format_inline, inlines))

    def _format_inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                return inline.text or ""
            case "link":
                return self._join_inlines(inline.content or ())
            case "line_break":
                return "\n"
            case "note_ref":
                note_mark = self._note_marks.get(inline.note_id or "", "")
                return mark_apparatus(note_mark, ApparatusKind.NOTE_MARK)
            case _:
                return ""


def _prepend_marker(marker: str, blocks: Iterator[TextBlock]) -> Iterator[TextBlock]:
    """Yield `blocks`, with `marker` before the text of the first."""
    if first_block := next(blocks, None):
        yield first_block._replace(text=f"{marker} {first_block.text}".strip())
    yield from blocks


def _mark_as_notes(blocks: Iterable[TextBlock]) -> list[TextBlock]:
    return [TextBlock(mark_apparatus(block.text, ApparatusKind.NOTES)) for block in blocks]
