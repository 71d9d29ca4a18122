"""Loads a text's stored spans, with an LRU cache for long texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from annotation.library.phrase_matching import PhraseMatcher
from annotation.models import Text
from scoring.engine.glosses import VocabularyOccurrence
from scoring.engine.spans import Span, SpanIndex
from scoring.models import TextSpans
from scoring.reports.vocabulary_index import VocabularyIndex, build_vocabulary_index

MIN_CACHED_WORD_COUNT = 5000
MAX_ITEM_LENGTH = 500  # in characters, including any words that interrupt a phrase
LONG_TEXT_CACHE_SIZE = 2  # a book uses about 12 MB


@dataclass(frozen=True)
class AnnotatedText:
    """A text's body, with the spans of its sentences, words and pattern matches."""

    body: str
    spans: SpanIndex
    phrase_matcher: PhraseMatcher  # for the school's own phrases

    def restrict_to_span(self, span: Span) -> AnnotatedText:
        """Return the same body with only the spans that lie within `span`."""
        is_whole = span == (0, len(self.body))
        return self if is_whole else replace(self, spans=self.spans.select_span(span))

    def find_occurrence(self, offset: int) -> VocabularyOccurrence | None:
        """Return the word or phrase that contains the character at `offset`, or None."""
        if offset >= len(self.body):
            return None
        window = Span(max(0, offset - MAX_ITEM_LENGTH), offset + 1)
        for occurrence in self.vocabulary.select_span(window):
            if any(start <= offset < end for start, end in occurrence.spans):
                return occurrence
        return None

    def find_first_match(self, pattern_key: str) -> Span | None:
        """Return the extent of the first match of the pattern `pattern_key`, or None."""
        matches = self.spans.matches.select_values(lambda match: match.key == pattern_key)
        return next((Span(start, end) for start, end, _ in matches), None)

    @cached_property
    def vocabulary(self) -> VocabularyIndex:
        return build_vocabulary_index(self.body, self.spans, self.phrase_matcher)

    @cached_property
    def match_counts(self) -> Counter[tuple[str, str]]:
        """The number of matches for each (pattern key, label) pair."""
        counts: Counter[tuple[str, str]] = Counter()
        for match, count in self.spans.matches.count_values().items():
            counts[match.key, match.label] += count
        return counts


def load_annotated_text(text: Text, phrase_matcher: PhraseMatcher) -> AnnotatedText:
    return load_annotated_texts([text], phrase_matcher)[0]


def load_annotated_texts(
    texts: Sequence[Text], phrase_matcher: PhraseMatcher
) -> list[AnnotatedText]:
    """Load the stored spans of each of `texts`, in one query."""
    spans_by_id = dict(TextSpans.objects.filter(text__in=texts).values_list("text", "spans"))
    return [_annotate_text(text, spans_by_id.get(text.pk), phrase_matcher) for text in texts]


def _annotate_text(
    text: Text, serialized_spans: bytes | memoryview | None, phrase_matcher: PhraseMatcher
) -> AnnotatedText:
    """Combine `text` with `serialized_spans`, which is None until the text is analysed.

    Every page of a text needs all its spans, so the most recent long texts are cached with their
    counts. A page of a 195,000-word book takes 33 ms of CPU time with the cache and 82 ms without,
    against a budget of 100 ms.
    """
    if not serialized_spans:
        return AnnotatedText(text.body, SpanIndex.from_rows([], [], []), phrase_matcher)
    if text.word_count >= MIN_CACHED_WORD_COUNT:
        return _deserialize_text_cached(text.body, bytes(serialized_spans), phrase_matcher)
    return _deserialize_text(text.body, bytes(serialized_spans), phrase_matcher)


def _deserialize_text(body: str, serialized_spans: bytes, matcher: PhraseMatcher) -> AnnotatedText:
    return AnnotatedText(body, SpanIndex.from_bytes(serialized_spans), matcher)


_deserialize_text_cached = lru_cache(LONG_TEXT_CACHE_SIZE)(_deserialize_text)
