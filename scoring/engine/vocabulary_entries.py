"""Parses texts and lists their words and phrases, each with the sense that fits its context."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.engine.analyser import Analyser
from scoring.engine.glosses import Glosser, VocabularyOccurrence, iter_occurrences
from scoring.engine.span_building import build_span_index


class VocabularyEntry(NamedTuple):
    text: str  # as written, including any words that interrupt a phrase
    headword: str
    pos: str
    value: float  # CEFR, where A1 is 1
    definition: str | None
    substitutes: list[str] | None  # None if the language has no dictionary


def iter_entry_lists(texts: Sequence[str], analyser: Analyser) -> Iterator[list[VocabularyEntry]]:
    """Yield the entries of each of `texts`, in text order."""
    documents = analyser.parser.parse_texts(texts, include_entities=False)
    for text, document in zip(texts, documents, strict=True):
        span_index = build_span_index(text, document, analyser.language)
        glosser = Glosser(text, span_index, analyser.language.dictionary, analyser.encoder)
        yield [_build_entry(occurrence, glosser) for occurrence in iter_occurrences(span_index)]


def _build_entry(occurrence: VocabularyOccurrence, glosser: Glosser) -> VocabularyEntry:
    form = occurrence.form
    sense = next(iter(glosser.list_senses(occurrence)), None)
    substitutes = sense.substitutes if sense else []
    return VocabularyEntry(
        text=glosser.body[slice(*occurrence.extent)],
        headword=form.headword,
        pos=form.pos,
        value=float(form.level),
        definition=sense.definition if sense else None,
        substitutes=substitutes if glosser.dictionary else None,
    )
