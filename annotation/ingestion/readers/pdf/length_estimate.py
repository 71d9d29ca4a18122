"""Estimates a PDF's word count from a sample of pages, to reject an overlong PDF early."""

from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import stdev
from typing import Any

from annotation.ingestion.readers.layout.columns import TextLine
from annotation.ingestion.readers.layout.headers_footers import remove_headers_and_footers

MIN_SAMPLE_PAGE_COUNT = 4
LOWER_BOUND_Z_SCORE = 4


def estimate_min_word_count(
    sample: Mapping[int, dict[str, Any]], text_byte_counts: Sequence[int]
) -> float:
    """Return a lower confidence bound on the word count of the whole PDF.

    `sample` maps page indexes to randomly chosen pages. `text_byte_counts` holds the bytes of text
    on every page. The unsampled pages are estimated with a ratio estimator (words per byte),
    minus `LOWER_BOUND_Z_SCORE` standard errors. With n of N pages sampled, the standard error is
    stdev(residuals) * sqrt((N - n) * N / n).
    """
    pages = sample.values()
    bodies = remove_headers_and_footers(
        [page["lines"] for page in pages], [page["height"] for page in pages]
    )
    word_counts = [_count_words(body) for body in bodies]
    sampled_byte_counts = [text_byte_counts[index] for index in sample]
    if len(sample) < MIN_SAMPLE_PAGE_COUNT or not any(sampled_byte_counts):
        return sum(word_counts)
    words_per_byte = sum(word_counts) / sum(sampled_byte_counts)
    max_sampled_byte_count = max(sampled_byte_counts)
    # Byte counts are capped, because a page with more bytes than any sampled page may use more
    # bytes per character rather than contain more words.
    unsampled_byte_counts = [
        min(byte_count, max_sampled_byte_count)
        for index, byte_count in enumerate(text_byte_counts)
        if index not in sample
    ]
    residual_stdev = stdev(
        word_count - words_per_byte * byte_count
        for word_count, byte_count in zip(word_counts, sampled_byte_counts, strict=True)
    )
    standard_error = residual_stdev * sqrt(
        len(unsampled_byte_counts) * len(text_byte_counts) / len(sample)
    )
    return sum(word_counts) + max(
        0, words_per_byte * sum(unsampled_byte_counts) - LOWER_BOUND_Z_SCORE * standard_error
    )


def _count_words(lines: list[TextLine]) -> int:
    """Return the number of words in `lines`. A word hyphenated at a line end counts once."""
    return sum(len(line.text.split()) - line.text.endswith(("-", "\xad")) for line in lines)
