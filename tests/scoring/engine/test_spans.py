"""Tests `SpanIndex`, the offsets of a text's sentences, words and pattern matches."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.languages import load_language
from scoring.engine.passages import find_easiest_passage
from scoring.engine.span_building import build_span_index
from scoring.engine.spans import Occurrences, Span, SpanIndex

TEXT_FRAGMENTS = [
    "The",
    "café",
    "cats",
    "didn’t",
    "it's",
    "well-known",
    "10–12",
    "U.S.",
    "naïve",
    "İzmir",
    "“",
    "”",
    "—",
    "…",
    ".",
    "?",
    "\n",
    "\n1. ",
    "\n• ",
    "____",
    "(",
    ")",
    "has gone",
]


def build_english_index(body, parse):
    return build_span_index(body, parse(body), load_language("en"))


def get_index_contents(span_index):
    return span_index.sentences, list(span_index.words), list(span_index.matches)


def test_build_span_index_uses_offsets_in_original_text(parse_text):
    body = "1. “Zoë’s café opened,” she said…\n• It’s been closed — twice."
    span_index = build_english_index(body, parse_text)
    assert [body[start:end] for start, end, _, _ in span_index.sentences] == [
        "“Zoë’s café opened,” she said…",
        "It’s been closed — twice.",
    ]
    assert ("opened", "open") in [
        (body[start:end], form.lemma) for start, end, form in span_index.words
    ]


def test_build_span_index_excludes_acronyms_and_invalid_lemmas(parse_text):
    words = build_english_index("They are zqxvolping the new gTLDs.", parse_text).words
    assert [form.lemma for _, _, form in words if form.level > 4] == ["zqxvolping"]


@given(st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=40), st.integers(1, 30))
def test_build_span_index_locates_every_sentence_and_word_in_order(parse_text, fragments, length):
    body = " ".join(fragments)
    span_index = build_english_index(body, parse_text)
    assert len(span_index.sentences) == len(parse_text(body).sentences)
    offsets = [offset for word in span_index.words for offset in word[:2]]
    assert offsets == sorted(offsets)
    assert all(
        body[start:end].lower() == form.surface_form for start, end, form in span_index.words
    )
    passage = find_easiest_passage(body, span_index.sentences, length)
    assert bool(span_index.select_span(passage).sentences) == bool(span_index.sentences)


@given(
    st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=40), st.integers(0, 60), st.integers(0, 200)
)
def test_deserialized_span_index_counts_selected_words_in_order(
    parse_text, fragments, start, length
):
    body = " ".join(fragments)
    span_index = build_english_index(body, parse_text)
    restored_index = SpanIndex.from_bytes(span_index.to_bytes())
    assert get_index_contents(restored_index) == get_index_contents(span_index)
    expected = Counter(
        form for offset, _, form in span_index.words if start <= offset < start + length
    )
    counts = restored_index.select_span(Span(start, start + length)).words.count_values()
    assert list(counts.items()) == list(expected.items())


def test_select_pairs_keeps_both_occurrences_of_each_close_matching_pair():
    rows = [(0, 1, "a"), (2, 3, "b"), (4, 5, "a"), (9, 10, "b"), (11, 12, "a"), (13, 14, "b")]
    occurrences = Occurrences.from_spans(rows)
    pairs = occurrences.select_pairs(lambda *values: values == ("a", "b"), max_gap=1)
    assert list(pairs) == [*rows[:2], *rows[4:]]
    assert list(Occurrences.from_spans([]).select_pairs(lambda *values: True, max_gap=1)) == []
