"""The character offsets of a text's sentences, words and pattern matches.

A `SpanIndex` stores them, so that a report can highlight the text for any level without parsing it.
"""

import json
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

STORED_OFFSET_DTYPE = np.dtype("<i4")


class Span(NamedTuple):
    start: int
    end: int


class SentenceSpan(NamedTuple):
    start: int
    end: int
    word_count: int
    difficulty: float


class WordForm(NamedTuple):
    """A word. If it is part of a phrase, `level`, `pos` and `inflection` are the phrase's."""

    lemma: str
    surface_form: str  # in lower case
    level: float  # CEFR, where A1 is 1
    # The spans of a text that awaits reanalysis after an upgrade may lack the fields below.
    pos: str = ""
    inflection: str = ""
    phrase: str = ""  # the headword of the phrase that it is part of

    @property
    def headword(self) -> str:
        return self.phrase or self.lemma


class PatternSpans(NamedTuple):
    key: str
    label: str
    # The start and end of each contiguous part of the match, relative to the start of the first.
    relative_spans: tuple[tuple[int, int], ...]

    def get_absolute_spans(self, offset: int) -> list[Span]:
        return [Span(offset + start, offset + end) for start, end in self.relative_spans]


WordRow = tuple[int, int, WordForm]  # start, end, form
MatchRow = tuple[int, str, str, list[list[int]]]  # start, key, label, spans


@dataclass(frozen=True)
class SpanIndex:
    """The sentences, words and pattern matches of one text, each in text order."""

    sentences: list[SentenceSpan]
    words: Occurrences[WordForm]  # vocabulary only: no names or numbers
    matches: Occurrences[PatternSpans]

    @classmethod
    def from_rows(
        cls, sentences: list[SentenceSpan], words: list[WordRow], matches: list[MatchRow]
    ) -> SpanIndex:
        """Build the index from rows that are in text order."""
        match_occurrences = []
        for offset, key, label, spans in matches:
            relative_spans = tuple((start - offset, end - offset) for start, end in spans)
            match_occurrences.append(
                (offset, spans[-1][1], PatternSpans(key, label, relative_spans))
            )
        return cls(
            sentences,
            Occurrences.from_spans(words),
            Occurrences.from_spans(match_occurrences),
        )

    def get_sentence_at(self, offset: int) -> SentenceSpan:
        """Return the last sentence that starts at or before `offset`."""
        return self.sentences[bisect_right(self.sentences, offset, key=itemgetter(0)) - 1]

    def get_sentences_in(self, span: Span) -> list[SentenceSpan]:
        """Return the sentences that start within `span`."""
        start_index, stop_index = (
            bisect_left(self.sentences, offset, key=itemgetter(0)) for offset in span
        )
        return self.sentences[start_index:stop_index]

    def select_span(self, span: Span) -> SpanIndex:
        """Return an index of the sentences, words and matches that start within `span`."""
        return SpanIndex(
            self.get_sentences_in(span),
            self.words.select_range(*span),
            self.matches.select_range(*span),
        )

    def to_bytes(self) -> bytes:
        """Serialize to a line of JSON, then the word and match locations, all compressed."""
        word_locations, match_locations = self.words.pack_locations(), self.matches.pack_locations()
        header = [
            [(span.start, span.end, span.word_count, span.difficulty) for span in self.sentences],
            self.words.distinct_values,
            [
                (match.key, match.label, match.relative_spans)
                for match in self.matches.distinct_values
            ],
            len(word_locations),
        ]
        line = json.dumps(header, separators=(",", ":")).encode()
        return zlib.compress(line + b"\n" + word_locations + match_locations, 1)

    @classmethod
    def from_bytes(cls, stored: bytes) -> SpanIndex:
        """Deserialize the output of `to_bytes`."""
        line, _, locations = zlib.decompress(stored).partition(b"\n")
        sentence_rows, form_rows, match_rows, word_byte_count = json.loads(line)
        sentences = [
            SentenceSpan(start=start, end=end, word_count=word_count, difficulty=difficulty)
            for start, end, word_count, difficulty in sentence_rows
        ]
        forms = [WordForm(*row) for row in form_rows]
        matches = [
            PatternSpans(key=key, label=label, relative_spans=tuple(map(tuple, spans)))
            for key, label, spans in match_rows
        ]
        return cls(
            sentences,
            Occurrences.from_packed_locations(forms, locations[:word_byte_count]),
            Occurrences.from_packed_locations(matches, locations[word_byte_count:]),
        )


@dataclass(frozen=True, eq=False)
class Occurrences[Value]:
    """A compact sequence of (start, end, value) triples, in text order."""

    distinct_values: list[Value]
    locations: NDArray[np.int32]  # three rows: starts, ends, and indices into `distinct_values`

    @classmethod
    def from_spans(cls, spans: Sequence[tuple[int, int, Value]]) -> Self:
        starts, ends, values = zip(*spans, strict=True) if spans else ((), (), ())
        index_by_value: dict[Value, int] = {}
        locations = [
            starts,
            ends,
            [index_by_value.setdefault(value, len(index_by_value)) for value in values],
        ]
        return cls(list(index_by_value), np.array(locations, np.int32))

    def __iter__(self) -> Iterator[tuple[int, int, Value]]:
        starts, ends, value_indices = self.locations.tolist()
        return zip(starts, ends, map(self.distinct_values.__getitem__, value_indices), strict=True)

    def select_range(self, start: int, end: int) -> Occurrences[Value]:
        """Return the occurrences that start at an offset in [`start`, `end`)."""
        start_index, stop_index = self.locations[0].searchsorted(np.array([start, end], np.int32))
        return Occurrences(self.distinct_values, self.locations[:, start_index:stop_index])

    def find_first_span(self, value: Value) -> Span:
        """Return the span of the first occurrence of `value`, which must occur."""
        index = (self.locations[2] == self.distinct_values.index(value)).argmax()
        return Span(*self.locations[:2, index].tolist())

    def select_values(self, predicate: Callable[[Value], bool]) -> Occurrences[Value]:
        """Return the occurrences whose value satisfies `predicate`."""
        is_selected = np.array(list(map(predicate, self.distinct_values)), bool)
        return Occurrences(self.distinct_values, self.locations[:, is_selected[self.locations[2]]])

    def select_pairs(
        self, predicate: Callable[[Value, Value], bool], max_gap: int
    ) -> Occurrences[Value]:
        """Return the occurrences in each consecutive pair whose values satisfy `predicate`.

        A pair has at most `max_gap` characters between its occurrences. `predicate` is called once
        for each distinct pair of values.
        """
        starts, ends, value_indices = self.locations.astype(np.int64)
        values = self.distinct_values
        first_indices = np.flatnonzero(starts[1:] - ends[:-1] <= max_gap)
        pair_codes = value_indices[first_indices] * len(values) + value_indices[first_indices + 1]
        distinct_codes, code_indices = np.unique(pair_codes, return_inverse=True)
        pairs = (divmod(code, len(values)) for code in distinct_codes.tolist())
        is_match = np.array([predicate(values[a], values[b]) for a, b in pairs], bool)
        matched_indices = first_indices[is_match[code_indices]]
        is_selected = np.zeros(len(starts), bool)
        is_selected[matched_indices] = is_selected[matched_indices + 1] = True
        return Occurrences(values, self.locations[:, is_selected])

    def exclude_spans(self, spans: Sequence[Span]) -> Occurrences[Value]:
        """Return the occurrences that start outside all of `spans`, which must not overlap."""
        boundaries = np.sort(np.array(spans, np.int32), axis=None)
        is_outside = boundaries.searchsorted(self.locations[0], side="right") % 2 == 0
        return Occurrences(self.distinct_values, self.locations[:, is_outside])

    def count_values(self) -> Counter[Value]:
        """Count the occurrences of each value, in order of first occurrence."""
        value_indices = self.locations[2]
        counts = np.bincount(value_indices)
        first_indices = np.full(len(self.distinct_values), len(value_indices))
        np.minimum.at(first_indices, value_indices, np.arange(len(value_indices)))
        order = first_indices.argsort()[: np.count_nonzero(counts)]
        values = [self.distinct_values[index] for index in order.tolist()]
        return Counter(dict(zip(values, counts[order].tolist(), strict=True)))

    def pack_locations(self) -> bytes:
        """Serialize `locations` as start deltas and lengths, which compress better than offsets."""
        starts, ends, value_indices = self.locations
        return np.array(
            [np.diff(starts, prepend=0), ends - starts, value_indices], STORED_OFFSET_DTYPE
        ).tobytes()

    @classmethod
    def from_packed_locations(cls, values: list[Value], packed_locations: bytes) -> Self:
        """Deserialize the output of `pack_locations`. `values` is the list that it indexes."""
        start_deltas, lengths, value_indices = np.frombuffer(
            packed_locations, STORED_OFFSET_DTYPE
        ).reshape(3, -1)
        starts = start_deltas.cumsum()
        return cls(values, np.array([starts, starts + lengths, value_indices], np.int32))
