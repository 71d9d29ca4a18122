"""Lists the words and phrases of texts without storing them."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from annotation.ingestion.records import Record
from annotation.partitions import SupportedLanguage
from annotation.scales import CEFR
from scoring.engine.vocabulary_entries import VocabularyEntry, iter_entry_lists
from scoring.inference.language_dispatch import map_by_language
from scoring.inference.pipeline import load_analyser


class SerializedEntry(TypedDict):
    """An entry in the format of the `vocabulary` command and endpoint."""

    text: str
    headword: str
    pos: str
    value: float
    level: str
    definition: str | None
    substitutes: list[str] | None


def extract_vocabulary(records: Sequence[Record]) -> Iterator[list[SerializedEntry]]:
    """Return the entries of each of `records`, in order."""
    return map_by_language(_extract_language_vocabulary, records)


def _extract_language_vocabulary(
    records: Sequence[Record], language: SupportedLanguage
) -> Iterator[list[SerializedEntry]]:
    texts = [record.text for record in records]
    for entries in iter_entry_lists(texts, load_analyser(language.code)):
        yield list(map(_serialize_entry, entries))


def _serialize_entry(entry: VocabularyEntry) -> SerializedEntry:
    return {
        "text": entry.text,
        "headword": entry.headword,
        "pos": entry.pos,
        "value": entry.value,
        "level": CEFR.get_level(entry.value).name,
        "definition": entry.definition,
        "substitutes": entry.substitutes,
    }
