"""Splits a recognized line into words, restoring the spaces that the model omitted."""

import re
from collections.abc import Iterator
from itertools import combinations, pairwise

from wordfreq import zipf_frequency

from annotation.ingestion.readers.ocr.legibility import RecognizedWord, is_english_word

# A word also ends at punctuation that a letter follows directly, as in "sea.Every".
WORD_PATTERN = re.compile(
    r"\S+?(?:(?<=[a-z]{2}[,;])(?=[A-Za-z])|(?<=[a-z]{2}[.!?])(?=[A-Z])|(?!\S))"
)
# A capitalized word is not split, because it may be a name.
MERGED_WORDS_PATTERN = re.compile(r"([a-z][A-Za-z]{4,24})([.,;:!?\"'’”)]*)")
MAX_MERGED_WORD_COUNT = 3
MIN_PART_ZIPF = 3.0


def split_into_words(text: str, confidences: list[float]) -> list[RecognizedWord]:
    """Return the words of `text`. `confidences` holds a value for each of its characters."""
    words: list[RecognizedWord] = []
    for match in WORD_PATTERN.finditer(text):
        # The first word of a line may be the second half of a hyphenated word.
        parts = _split_merged_words(match[0]) if words else [match[0]]
        # A restored space is a guess, so its words are doubtful.
        confidence = min(confidences[match.start() : match.end()]) if len(parts) == 1 else 0
        words += [RecognizedWord(part, confidence) for part in parts]
    return words


def _split_merged_words(token: str) -> list[str]:
    """Return the fewest common words that spell the unknown `token`, or else `token` alone."""
    match = MERGED_WORDS_PATTERN.fullmatch(token)
    if not match or zipf_frequency(match[1], "en"):
        return [token]
    letters, punctuation = match.groups()
    for part_count in range(2, MAX_MERGED_WORD_COUNT + 1):
        if splits := list(_iter_splits(letters, part_count)):
            *leading_parts, last_part = max(
                splits, key=lambda parts: sum(zipf_frequency(part, "en") for part in parts)
            )
            return [*leading_parts, last_part + punctuation]
    return [token]


def _iter_splits(letters: str, part_count: int) -> Iterator[list[str]]:
    for offsets in combinations(range(1, len(letters)), part_count - 1):
        parts = [letters[start:end] for start, end in pairwise((0, *offsets, len(letters)))]
        if all(map(_is_common_word, parts)):
            yield parts


def _is_common_word(word: str) -> bool:
    return is_english_word(word) and zipf_frequency(word, "en") >= MIN_PART_ZIPF
