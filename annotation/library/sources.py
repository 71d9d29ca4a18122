"""Stores and loads the whole of each text, with its apparatus spans."""

from collections.abc import Iterable

from annotation.ingestion.apparatus.separation import separate_stored_text
from annotation.ingestion.apparatus.source_text import SourceText
from annotation.ingestion.apparatus.spans import ApparatusKind, ApparatusSpan
from annotation.ingestion.records import Record
from annotation.models import Text, TextSource


def create_sources(texts_with_sources: Iterable[tuple[Text, SourceText | None]]) -> None:
    """Store the source of each saved text, skipping None."""
    TextSource.objects.bulk_create(
        TextSource(text=text, body=source.body, spans=source.spans)
        for text, source in texts_with_sources
        if source
    )


def replace_source(text: Text, source: SourceText | None) -> None:
    TextSource.objects.filter(text=text).delete()
    create_sources([(text, source)])


def load_source(text: Text) -> SourceText | None:
    """Return the stored source of `text`, or None if it was stored without apparatus."""
    try:
        stored_source = text.source
    except TextSource.DoesNotExist:
        return None
    return SourceText(stored_source.body, _deserialize_spans(stored_source.spans))


def load_or_find_source(text: Text) -> SourceText:
    """Return the source of `text`. Without a stored one, any apparatus in its body is kept."""
    return load_source(text) or separate_stored_text(text.body).keep_all_spans()


def load_spans(text: Text) -> tuple[ApparatusSpan, ...]:
    """Return the stored apparatus spans of `text`, without reading the whole text."""
    rows = TextSource.objects.filter(text=text).values_list("spans", flat=True).first()
    return _deserialize_spans(rows or [])


def convert_to_record(text: Text) -> Record:
    """Return a record with the content and metadata of `text`, and no teacher's level."""
    return Record(
        text.body,
        source=load_source(text),
        id=text.source_id,
        title=text.title,
        group=text.group,
        collection=text.collection,
        author=text.author,
        url=text.url,
        licence=text.licence,
        tags=",".join(tag.name for tag in text.tags.all()),
        language=text.language.code,
        publisher_difficulty=text.publisher_difficulty,
    )


def _deserialize_spans(rows: Iterable[tuple[int, int, str, bool]]) -> tuple[ApparatusSpan, ...]:
    return tuple(
        ApparatusSpan(start, end, ApparatusKind(kind), is_kept)
        for start, end, kind, is_kept in rows
    )
