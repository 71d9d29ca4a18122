"""Indexes the vocabulary items of a text: its phrases, and the words outside them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import merge

from annotation.library.phrase_matching import PhraseMatcher
from scoring.engine.glosses import VocabularyOccurrence, iter_occurrences
from scoring.engine.spans import Occurrences, Span, SpanIndex, WordForm
from scoring.reports.school_phrases import find_school_phrases


@dataclass(frozen=True)
class VocabularyIndex:
    """The items in text order. The words stay in arrays, because a book has 200,000 of them."""

    words: Occurrences[WordForm]
    phrases: list[VocabularyOccurrence]

    def __iter__(self) -> Iterator[VocabularyOccurrence]:
        words = (VocabularyOccurrence([Span(start, end)], form) for start, end, form in self.words)
        return merge(words, self.phrases, key=lambda occurrence: occurrence.spans[0])

    @cached_property
    def form_counts(self) -> Counter[WordForm]:
        """The number of occurrences of each item. A phrase counts once, whatever its length."""
        counts = self.words.count_values()
        counts.update(phrase.form for phrase in self.phrases)
        return counts

    def find_first_span(self, form: WordForm) -> Span:
        """Return the extent of the first occurrence of `form`, a key of `form_counts`."""
        if form.phrase:
            return next(phrase.extent for phrase in self.phrases if phrase.form == form)
        return self.words.find_first_span(form)

    def select_span(self, span: Span) -> VocabularyIndex:
        """Return an index of the items that start within `span`."""
        return VocabularyIndex(
            self.words.select_range(*span),
            [phrase for phrase in self.phrases if span.start <= phrase.spans[0].start < span.end],
        )

    def select_forms(self, predicate: Callable[[WordForm], bool]) -> VocabularyIndex:
        """Return an index of the items whose form satisfies `predicate`."""
        return VocabularyIndex(
            self.words.select_values(predicate),
            [phrase for phrase in self.phrases if predicate(phrase.form)],
        )


def build_vocabulary_index(body: str, spans: SpanIndex, matcher: PhraseMatcher) -> VocabularyIndex:
    """Index the items in `spans`, with the school's phrases that `matcher` finds in `body`."""
    lexicon_phrases = list(_iter_lexicon_phrases(body, spans))
    words = spans.words.select_values(lambda form: not form.phrase)
    school_phrases = list(find_school_phrases(body, spans.words, matcher))
    if not school_phrases:
        return VocabularyIndex(words, lexicon_phrases)
    phrases = _select_longest_phrases([*lexicon_phrases, *school_phrases])
    phrase_spans = [span for phrase in phrases for span in phrase.spans]
    return VocabularyIndex(words.exclude_spans(phrase_spans), phrases)


def _iter_lexicon_phrases(body: str, spans: SpanIndex) -> Iterator[VocabularyOccurrence]:
    """Yield each phrase in `spans`, with all of its words as the surface form."""
    phrase_index = replace(
        spans,
        words=spans.words.select_values(lambda form: bool(form.phrase)),
        matches=spans.matches.select_values(lambda match: bool(match.label)),
    )
    for phrase_spans, form in iter_occurrences(phrase_index):
        surface_form = " ".join(body[start:end] for start, end in phrase_spans).lower()
        yield VocabularyOccurrence(phrase_spans, form._replace(surface_form=surface_form))


def _select_longest_phrases(phrases: Iterable[VocabularyOccurrence]) -> list[VocabularyOccurrence]:
    """Return, in text order, the `phrases` that do not overlap a longer one."""
    selected_phrases = []
    used_offsets: set[int] = set()
    for phrase in sorted(phrases, key=lambda phrase: -len(phrase.form.surface_form)):
        offsets = [offset for span in phrase.spans for offset in range(*span)]
        if used_offsets.isdisjoint(offsets):
            used_offsets.update(offsets)
            selected_phrases.append(phrase)
    return sorted(selected_phrases)
