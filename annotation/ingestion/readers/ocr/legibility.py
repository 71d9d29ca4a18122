"""Separates recognized English from the output for blurred text and other languages.

The recognition model has no Cyrillic letters. For Russian it returns only the punctuation, or Latin
look-alikes, and often with high confidence. So confidence alone cannot identify a failure.
"""

import re
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from wordfreq import zipf_frequency

from annotation.ingestion.ocr_result import DoubtfulWord

LETTERS_PATTERN = re.compile(r"[^\W\d_]+(?:['’][a-z]+)?")
# Most short strings occur in some English corpus, so a short word must be more frequent.
MIN_ZIPF_BY_LENGTH = {1: 6.0, 2: 5.0, 3: 3.5, 4: 3.0}
MIN_LONG_WORD_ZIPF = 2.0
# English has about 2.5 characters for each line height of width.
MIN_CHARACTERS_PER_LINE_HEIGHT = 0.7
MIN_LINE_ENGLISH_RATIO = 0.5
MIN_LINE_CONFIDENCE = 0.9
MIN_PAGE_ENGLISH_RATIO = 0.7
MIN_PAGE_CONFIDENCE = 0.85
# A page that is mostly illegible is still read if it has a passage of this many words.
MIN_PASSAGE_WORD_COUNT = 40
MIN_WORD_CONFIDENCE = 0.65


class RecognizedWord(NamedTuple):
    """A word with its punctuation, and the confidence of its least certain character (0 to 1)."""

    text: str
    confidence: float


def is_english_word(word: str) -> bool:
    return zipf_frequency(word, "en") >= MIN_ZIPF_BY_LENGTH.get(len(word), MIN_LONG_WORD_ZIPF)


def is_line_legible(words: list[RecognizedWord], aspect_ratio: float) -> bool:
    """Return whether `words` plausibly are the text of a box of `aspect_ratio` (width/height)."""
    character_count = sum(len(word.text) for word in words)
    if not words or character_count < MIN_CHARACTERS_PER_LINE_HEIGHT * (aspect_ratio - 1):
        return False
    return (
        _compute_english_ratio(words) >= MIN_LINE_ENGLISH_RATIO
        or fmean(word.confidence for word in words) >= MIN_LINE_CONFIDENCE
    )


def is_page_legible(legible_lines: list[list[RecognizedWord]], line_count: int) -> bool:
    """Return whether the `legible_lines` of a page of `line_count` lines are reliable English."""
    words = [word for line in legible_lines for word in line]
    return (
        (2 * len(legible_lines) > line_count or len(words) >= MIN_PASSAGE_WORD_COUNT)
        and _compute_english_ratio(words) >= MIN_PAGE_ENGLISH_RATIO
        and fmean(word.confidence for word in words) >= MIN_PAGE_CONFIDENCE
    )


def iter_doubtful_words(words: list[RecognizedWord]) -> Iterator[DoubtfulWord]:
    """Yield the `words` of one line that have a low confidence or are not in the frequency list."""
    texts = ["", *(word.text for word in words), ""]
    for previous_word, word, next_word in zip(texts, words, texts[2:], strict=False):
        # At either end of the line, a word may be half of a hyphenated word.
        is_fragment = word.text.endswith("-") or (not previous_word and word.text.islower())
        is_unknown = not all(
            zipf_frequency(part, "en") for part in LETTERS_PATTERN.findall(word.text)
        )
        if word.confidence < MIN_WORD_CONFIDENCE or (is_unknown and not is_fragment):
            yield DoubtfulWord(word.text, previous_word, next_word)


def _compute_english_ratio(words: list[RecognizedWord]) -> float:
    """Return the fraction of the letters of `words` that are in English words."""
    parts = [part for word in words for part in LETTERS_PATTERN.findall(word.text)]
    english_letter_count = sum(map(len, filter(is_english_word, parts)))
    return english_letter_count / max(sum(map(len, parts)), 1)
