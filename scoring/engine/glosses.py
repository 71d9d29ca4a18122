"""Explains the words and phrases of a text: their senses in context, and easier substitutes.

It reads a `SpanIndex`, so it needs no parser.
"""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.engine.core.vocabulary import Dictionary
from scoring.engine.encoder import Encoder, WordInContext
from scoring.engine.encoder.senses import rank_senses
from scoring.engine.spans import Span, SpanIndex, WordForm

# On each side of a word. It bounds the encoder's work on a very long sentence.
MAX_CONTEXT_CHARACTER_COUNT = 200


class VocabularyOccurrence(NamedTuple):
    """One use of a word or phrase in a text."""

    spans: list[Span]  # several if other words interrupt a phrase: "turn the offer down"
    form: WordForm

    @property
    def extent(self) -> Span:
        return Span(self.spans[0].start, self.spans[-1].end)


class SenseGloss(NamedTuple):
    value: float  # CEFR, where A1 is 1
    definition: str
    substitutes: list[str]  # in the occurrence's inflection, best first


def iter_occurrences(span_index: SpanIndex) -> Iterator[VocabularyOccurrence]:
    """Yield each word that is not in a phrase, and each phrase, in text order."""
    matches = {(start, match.label): match for start, _, match in span_index.matches}
    for start, end, form in span_index.words:
        if not form.phrase:
            yield VocabularyOccurrence([Span(start, end)], form)
        elif match := matches.get((start, form.phrase)):
            yield VocabularyOccurrence(match.get_absolute_spans(start), form)


class Glosser(NamedTuple):
    """Looks up the occurrences in the text `body`."""

    body: str
    span_index: SpanIndex
    dictionary: Dictionary | None
    encoder: Encoder | None  # without one, senses are in order of frequency

    def list_senses(self, occurrence: VocabularyOccurrence) -> list[SenseGloss]:
        """Return the senses of `occurrence`, the best fit for its context first."""
        if self.dictionary is None:
            return []
        form = occurrence.form
        senses = self.dictionary.get_senses(form.headword, form.pos)
        if len(senses) > 1 and self.encoder:
            senses = rank_senses(senses, form.headword, self._get_context(occurrence), self.encoder)
        is_capitalized = self.body[occurrence.extent.start].isupper()
        return [
            SenseGloss(
                sense.value,
                sense.definition,
                [
                    substitute[0].upper() + substitute[1:] if is_capitalized else substitute
                    for substitute in self.dictionary.list_substitutes(
                        sense, form.pos, form.inflection
                    )
                ],
            )
            for sense in senses
        ]

    def _get_context(self, occurrence: VocabularyOccurrence) -> WordInContext:
        start, end = occurrence.spans[0]
        sentence = self.span_index.get_sentence_at(start)
        context_start = max(sentence.start, start - MAX_CONTEXT_CHARACTER_COUNT)
        context_end = min(sentence.end, end + MAX_CONTEXT_CHARACTER_COUNT)
        body = self.body
        return WordInContext(body[context_start:start], body[start:end], body[end:context_end])
