"""Turns the text that a reader extracted into records: one for the document, or one per chapter."""

from dataclasses import replace
from pathlib import PurePath

from annotation.ingestion.apparatus.hints import remove_hints
from annotation.ingestion.chapters import split_into_chapters
from annotation.ingestion.extracted_text import MAX_METADATA_LENGTH, ExtractedText
from annotation.ingestion.limits import (
    check_book_length,
    is_text_too_long,
    make_document_too_long_error,
)
from annotation.ingestion.records import Record, make_record


def make_document_records(document: ExtractedText, name: str, *, by_chapter: bool) -> list[Record]:
    """Return the records of `document`, which was read from the file `name`.

    If `by_chapter` is true, each chapter is a record in a collection named after the book. OCR text
    is never split, because it is checked as a whole.
    """
    check_book_length(document.text)
    title = document.title or PurePath(name).stem
    fields = {"author": document.author, "url": document.url, "licence": document.licence}
    chapters = split_into_chapters(document) if by_chapter and not document.ocr else []
    if len(chapters) < 2:
        if is_text_too_long(remove_hints(document.text)):
            raise make_document_too_long_error()
        record = make_record({**fields, "text": document.text, "title": title})
        return [replace(record, id=name, warning=document.warning, ocr=document.ocr)]
    records = [
        make_record(
            {
                **fields,
                "id": f"{name}:{number}",
                "text": chapter.text,
                "title": f"{title} ({number}/{len(chapters)}): "
                f"{chapter.title[:MAX_METADATA_LENGTH]}",
                "collection": title[:MAX_METADATA_LENGTH],
            }
        )
        for number, chapter in enumerate(chapters, start=1)
    ]
    return [replace(records[0], warning=document.warning), *records[1:]]
