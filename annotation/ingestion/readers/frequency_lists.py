"""Reads a word frequency list."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.text.decoding import decode_bytes

MIN_WORD_COUNT = 1_000
SEPARATOR_REGEX = r"[\s,;|]"
WORD_REGEX = r"[^\W\d_]+"
THOUSANDS_SEPARATORS = ".,'’ \xa0\u202f"
INTEGER_PATTERN = re.compile(rf"[1-9]\d{{0,2}}(?:[{THOUSANDS_SEPARATORS}]\d{{3}})+|\d+")
EXPONENT_REGEX = r"(?:[eE][+-]?\d+)?"
NUMBER_REGEX = rf"(?:{INTEGER_PATTERN.pattern})(?:[.,]\d+)?{EXPONENT_REGEX}"
# A word and an optional count. The count may contain commas and spaces only where they cannot be
# field separators: inside quotes, or in a cell delimited by ";", "|" or a tab.
ENTRY_PATTERN = re.compile(
    rf"""\s*"?(?P<word>{WORD_REGEX})"?
    (?: {SEPARATOR_REGEX}+ "(?P<quoted>{NUMBER_REGEX})" (?:{SEPARATOR_REGEX}.*)?
      | [ ]*[;|\t][ ]* (?P<cell>{NUMBER_REGEX}) [ ]*(?:[;|\t].*)?
      | {SEPARATOR_REGEX}+ (?P<plain>\d+(?:\.\d+)?{EXPONENT_REGEX}) (?:{SEPARATOR_REGEX}.*)?
      | {SEPARATOR_REGEX}*
    )""",
    re.VERBOSE,
)
# A number before the word may be a rank or a count. In both cases the lines are already sorted.
NUMBERED_ENTRY_PATTERN = re.compile(
    rf'\s*"?\d+\.?"?{SEPARATOR_REGEX}+"?(?P<word>{WORD_REGEX})"?(?:{SEPARATOR_REGEX}.*)?'
)
FORMAT_ADVICE = (
    "Start each line with a word, and follow it with its count or put the commonest first."
)


def read_frequency_list(data: bytes) -> list[str]:
    """Return the words in `data`, most frequent first.

    Each line has a word and an optional count. If most words have no count, the line order is used.
    """
    lines = unicodedata.normalize("NFC", decode_bytes(data)).splitlines()
    entries = [entry for line in lines if (entry := _parse_entry(line))]
    if entries and entries[-1][0].lower() == "total":
        entries.pop()
    counts = _sum_counts_by_word([(word, count) for word, count in entries if count])
    has_counts = 2 * len(counts) > len({word.lower() for word, _ in entries})
    words_by_count = sorted(counts, key=counts.__getitem__, reverse=True)
    words = words_by_count if has_counts else [word for word, _ in entries]
    if len(words) < MIN_WORD_COUNT:
        raise IngestionError(
            f"A list needs {MIN_WORD_COUNT:,} words, and has {len(words)}. {FORMAT_ADVICE}"
        )
    if "the" not in map(str.lower, words[:10]):
        raise IngestionError(
            f"The commonest words seem to be {', '.join(words[:3])}, and in English “the” is "
            f"one of them. {FORMAT_ADVICE}"
        )
    return words


def _parse_entry(line: str) -> tuple[str, str] | None:
    """Return the word and unparsed count ("" if absent) in `line`, or None if it is invalid."""
    if match := NUMBERED_ENTRY_PATTERN.fullmatch(line):
        return match["word"], ""
    if match := ENTRY_PATTERN.fullmatch(line):
        return match["word"], match["quoted"] or match["cell"] or match["plain"] or ""
    return None


def _detect_decimal_mark(counts: Iterable[str]) -> str:
    """Return the decimal mark ("." or ",") used in `counts`, or "" if there is none.

    A mark counts as decimal only if, in some count, it cannot be a thousands separator.
    """
    for count in counts:
        match = re.search(r"([.,])\d+" + EXPONENT_REGEX + "$", count)
        if match and not INTEGER_PATTERN.fullmatch(count):
            return match[1]
    return ""


def _sum_counts_by_word(entries: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Parse the counts of the (word, count) pairs in `entries`, and sum them by lowercase word."""
    decimal_mark = _detect_decimal_mark(count for _, count in entries)
    translation_table = {
        ord(mark): "." if mark == decimal_mark else "" for mark in THOUSANDS_SEPARATORS
    }
    counts: dict[str, float] = defaultdict(float)
    for word, count in entries:
        try:
            counts[word.lower()] += float(count.translate(translation_table))
        except ValueError:
            raise IngestionError(
                f"The count of “{word}” is {count}, but in others “{decimal_mark}” marks decimals. "
                "Write the counts without marks for thousands."
            ) from None
    return counts
