"""Finds the easy and the hard passages of a text."""

import re
from collections.abc import Sequence
from heapq import nlargest
from math import ceil

import numpy as np

from scoring.engine.spans import SentenceSpan, Span

MAX_HARD_SENTENCE_COUNT = 5
# At this word count, a passage's difference from the whole text is shrunk by half.
SHRINKAGE_WORD_COUNT = 25
# Subtracted from the difficulty of a candidate passage that starts a paragraph.
PARAGRAPH_START_BONUS = 0.15
MIN_PROSE_LOWER_CASE_WORD_COUNT = 4
MAX_SALUTATION_WORD_COUNT = 12
SENTENCE_END_PATTERN = re.compile(r"[.!?…;:]\W*$")
SALUTATION_PATTERN = re.compile(
    r"^(?:Dear|Yours|Sincerely|To whom it)\b|\b(?:regards|wishes|sincerely|faithfully)[,.!]"
)


def count_sentence_words(sentences: Sequence[SentenceSpan]) -> int:
    return sum(sentence.word_count for sentence in sentences)


def compute_mean_difficulty(sentences: Sequence[SentenceSpan]) -> float:
    """Return the mean difficulty of `sentences`, weighted by word count."""
    weighted_sum = sum(sentence.word_count * sentence.difficulty for sentence in sentences)
    return weighted_sum / count_sentence_words(sentences)


def compute_relative_difficulty(sentences: Sequence[SentenceSpan], text_difficulty: float) -> float:
    """Return the mean difficulty of `sentences` minus `text_difficulty`, shrunk towards zero."""
    word_count = count_sentence_words(sentences)
    return (
        (compute_mean_difficulty(sentences) - text_difficulty)
        * word_count
        / (word_count + SHRINKAGE_WORD_COUNT)
    )


def find_hardest_sentences(body: str, sentences: Sequence[SentenceSpan]) -> list[SentenceSpan]:
    """Return about the hardest tenth of `sentences`, up to MAX_HARD_SENTENCE_COUNT."""
    count = min(MAX_HARD_SENTENCE_COUNT, (len(sentences) + 6) // 10)
    candidates = (span for span in sentences if _is_prose(body[span.start : span.end]))
    return nlargest(count, candidates, key=lambda sentence: sentence.difficulty)


def _is_prose(sentence: str) -> bool:
    """Return False if `sentence` is a greeting, a signature, a heading or a list of names."""
    words = sentence.split()
    if len(words) <= MAX_SALUTATION_WORD_COUNT and SALUTATION_PATTERN.search(sentence):
        return False
    min_lower_case_count = max(MIN_PROSE_LOWER_CASE_WORD_COUNT, len(words) / 2)
    is_lower_case = sum(map(str.islower, words)) >= min_lower_case_count
    return is_lower_case and bool(SENTENCE_END_PATTERN.search(words[-1]))


def find_easiest_passage(
    body: str, sentences: Sequence[SentenceSpan], target_word_count: int
) -> Span:
    """Return the easiest span of consecutive `sentences` with about `target_word_count` words."""
    word_offsets = np.cumsum([0, *(sentence.word_count for sentence in sentences)])
    if target_word_count >= word_offsets[-1]:
        return Span(0, len(body))
    cumulative_difficulties = np.cumsum(
        [0, *(sentence.word_count * sentence.difficulty for sentence in sentences)]
    )
    starts = np.flatnonzero(word_offsets + target_word_count <= word_offsets[-1])
    target_offsets = word_offsets[starts] + target_word_count
    ends = np.searchsorted(word_offsets, target_offsets)
    # End one sentence earlier if that is closer to the target and leaves the passage non-empty.
    is_previous_closer = (
        target_offsets - word_offsets[ends - 1] < word_offsets[ends] - target_offsets
    )
    ends -= is_previous_closer & (ends - 1 > starts)
    mean_difficulties = (cumulative_difficulties[ends] - cumulative_difficulties[starts]) / (
        word_offsets[ends] - word_offsets[starts]
    )
    starts_paragraph = [
        index == 0 or body[sentences[index].start - 1] == "\n" for index in starts.tolist()
    ]
    best_index = (mean_difficulties - PARAGRAPH_START_BONUS * np.array(starts_paragraph)).argmin()
    return Span(sentences[starts[best_index]].start, sentences[ends[best_index] - 1].end)


def split_span_evenly(
    span: Span, sentences: Sequence[SentenceSpan], max_word_count: int
) -> list[Span]:
    """Split `span` between `sentences` into the fewest parts of about `max_word_count` or less."""
    word_offsets = np.cumsum([0, *(sentence.word_count for sentence in sentences)])
    part_count = ceil(word_offsets[-1] / max_word_count)
    first_indices = np.searchsorted(
        word_offsets[:-1], word_offsets[-1] * np.arange(1, part_count) / max(part_count, 1)
    )
    boundaries = sorted(
        {sentences[index].start for index in first_indices if index < len(sentences)}
    )
    return list(map(Span, [span.start, *boundaries], [*boundaries, span.end], strict=True))
