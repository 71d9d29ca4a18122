"""Definitions that the line classifiers share.

A classifier takes the non-empty lines of a text, and yields the ranges that are apparatus.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.ingestion.apparatus.spans import ApparatusKind

MAX_HEADING_LENGTH = 100
SENTENCE_END_PATTERN = re.compile(r"[.!?…][\"'’”»)]*$")
HEADING_PREFIX = r"(?:(?:(?:Part|Section) )?(?:\d{1,2}|[IVX]{1,4}|[A-H])(?:[.):]| [-–—])? )?"


class LineRange(NamedTuple):
    """The lines at indexes `start:stop`, which are apparatus of one kind."""

    start: int
    stop: int
    kind: ApparatusKind


def compile_heading_pattern(alternatives: str) -> re.Pattern[str]:
    """Return a pattern for a whole line that is one of `alternatives`, optionally numbered."""
    return re.compile(rf"{HEADING_PREFIX}(?:{alternatives}) ?[:.?…]{{0,3}}$", re.IGNORECASE)


def is_sentence_end(line: str) -> bool:
    return bool(SENTENCE_END_PATTERN.search(line[-6:]))


def is_heading_like(line: str) -> bool:
    """Return whether `line` is short, and ends like neither a sentence nor a clause."""
    return len(line) <= MAX_HEADING_LENGTH and line[-1] not in ",;:-—" and not is_sentence_end(line)


def count_words(line: str) -> int:
    return line.count(" ") + 1


def find_run_start(lines: Sequence[str], predicate: Callable[[str], object]) -> int:
    """Return the index of the first of the final `lines` that all satisfy `predicate`."""
    return len(lines) - find_run_stop(lines[::-1], 0, predicate)


def find_run_stop(lines: Sequence[str], start: int, predicate: Callable[[str], object]) -> int:
    """Return the first index from `start` whose line fails `predicate`, or `len(lines)`."""
    return next(
        (index for index in range(start, len(lines)) if not predicate(lines[index])), len(lines)
    )
