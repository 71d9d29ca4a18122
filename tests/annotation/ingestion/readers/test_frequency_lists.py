"""Tests for the word frequency list reader."""

from itertools import product

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.frequency_lists import read_frequency_list

WORDS = ["the", "apple", *map("".join, product("bcdfghjklm", repeat=3))]
WORD_COUNTS = [(word, 1500 * (len(WORDS) - index)) for index, word in enumerate(WORDS)]


def format_list(line_format, rows=WORD_COUNTS):
    return "\n".join(
        line_format.format(word=word, count=count, rank=rank)
        for rank, (word, count) in enumerate(rows, 1)
    )


@pytest.mark.parametrize(
    "line_format",
    [
        "{word},{count},7",
        "{word};{count}",
        "{word}\t{count}",
        "{word} {count}.5",
        "{word},{count:.6E}",
        '"{word}","{count:,}"',
    ],
)
def test_read_frequency_list_sorts_by_count(line_format):
    assert read_frequency_list(format_list(line_format, sorted(WORD_COUNTS)).encode()) == WORDS


@pytest.mark.parametrize("mark", [",", ".", " ", "\xa0", "'"])
@pytest.mark.parametrize(
    "line_format", ["{word};{count}", "{word}\t{count}\t7", '{word},"{count}"']
)
def test_read_frequency_list_accepts_thousands_separators(line_format, mark):
    rows = [(word, f"{count - 1000:,}".replace(",", mark)) for word, count in sorted(WORD_COUNTS)]
    assert read_frequency_list(format_list(line_format, rows).encode()) == WORDS


@pytest.mark.parametrize("mark", [",", "."])
@pytest.mark.parametrize("line_format", ["{word};{count}", '{word},"{count}"'])
def test_read_frequency_list_distinguishes_decimal_mark_from_thousands_separator(line_format, mark):
    rows = [(word, f"{count / 12_000:g}".replace(".", mark)) for word, count in sorted(WORD_COUNTS)]
    assert read_frequency_list(format_list(line_format, rows).encode()) == WORDS


def test_read_frequency_list_composes_combining_accents():
    assert read_frequency_list(f"{format_list('{word}')}\ncafe\u0301".encode())[-1] == "café"


@pytest.mark.parametrize(
    "line_format", ["{word}", "{rank}. {word}", "{rank},{word},{count}", "{count} {word} noun 7"]
)
def test_read_frequency_list_preserves_order_without_trailing_counts(line_format):
    assert read_frequency_list(format_list(line_format).encode()) == WORDS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_read_frequency_list_skips_title_header_and_total(encoding):
    text = f"Our list\n\nword,count\n{format_list('{word},{count}')}\nTotal,999999999\n"
    assert read_frequency_list(text.replace("\n", "\r\n").encode(encoding)) == WORDS


def test_read_frequency_list_sums_counts_of_duplicate_words():
    text = format_list("{word},{count}", [*WORD_COUNTS, ("Apple", 2000)])
    assert read_frequency_list(text.encode())[:2] == ["apple", "the"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has 0"),
        (format_list("{word}", WORD_COUNTS[:999]), "has 999"),
        (format_list("{word}", sorted(WORD_COUNTS)), "seem to be apple, bbb, bbc"),
        ("the;1.211.570\nof;2.5", "“the” is 1.211.570"),
    ],
    ids=["empty", "too short", "alphabetical without counts", "ambiguous decimal point"],
)
def test_read_frequency_list_rejects_invalid_list(text, message):
    with pytest.raises(IngestionError, match=message):
        read_frequency_list(text.encode())
