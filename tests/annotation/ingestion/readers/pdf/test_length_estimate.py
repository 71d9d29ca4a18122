"""Tests for estimating a PDF's word count from a sample of pages."""

from random import Random

from annotation.ingestion.readers.layout.columns import TextLine
from annotation.ingestion.readers.pdf.length_estimate import estimate_min_word_count


def make_page(word_count):
    """Return a page with `word_count` body words and a running header that must not be counted."""
    lines = [TextLine("The Reading Club", 60, 200, 805, 11, False)]
    lines.append(TextLine("word " * word_count, 60, 500, 400, 11, False))
    return {"lines": lines, "height": 842}


def test_estimate_min_word_count_is_tight_lower_bound_for_ten_percent_sample():
    for seed in range(20):
        rng = Random(seed)
        word_counts = [rng.randint(450, 550) for _ in range(320)]
        text_byte_counts = [round(word_count * rng.gauss(6, 0.1)) for word_count in word_counts]
        sample = {index: make_page(word_counts[index]) for index in range(32)}
        assert (
            0.97 * sum(word_counts)
            < estimate_min_word_count(sample, text_byte_counts)
            <= sum(word_counts)
        )


def test_estimate_min_word_count_caps_byte_count_of_unsampled_pages():
    sample = dict.fromkeys(range(4), make_page(100))
    assert estimate_min_word_count(sample, [600] * 4 + [2400] * 6) == 1000


def test_estimate_min_word_count_counts_only_sample_if_byte_counts_are_zero():
    sample = dict.fromkeys(range(4), make_page(100))
    assert estimate_min_word_count(sample, [0] * 10) == 400
