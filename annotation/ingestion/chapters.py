"""Splits a book into chapters, at its headings or at lines such as "Chapter 1"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil
from statistics import median
from typing import NamedTuple

from annotation.ingestion.apparatus.imprints import find_gutenberg_body
from annotation.ingestion.extracted_text import ExtractedText, Heading
from annotation.ingestion.limits import is_text_too_long

# A heading with fewer words under it is a contents entry, or the title of a group of chapters.
MIN_CHAPTER_WORD_COUNT = 30
MIN_CONTENTS_ENTRY_COUNT = 4
# Longer sections are usually volumes. A text without headings is split into parts of this length.
MAX_TYPICAL_CHAPTER_WORD_COUNT = 10_000
FRONT_MATTER_TITLE = "Opening pages"
NUMBER = r"(?:\d{1,3}|[IVXLC]{1,8})\b"
NUMBER_WORD = (
    r"(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thir|fi[fr]"
    r"|for|twent|second|ninth|last)[\w-]*|[а-яё ]+ая)\b"
)
CHAPTER_TITLE = (
    rf"(?:Chapter|CHAPTER|Stave|STAVE|Глава|ГЛАВА) (?:{NUMBER}|{NUMBER_WORD})"
    rf"(?! [a-zа-яё]).{{0,150}}"
    r"|(?:Prologue|PROLOGUE|Epilogue|EPILOGUE|Пролог|ПРОЛОГ|Эпилог|ЭПИЛОГ)\.?"
)
CHAPTER_TITLE_PATTERN = re.compile(CHAPTER_TITLE)
# The patterns for a text without heading markup, in order of preference.
HEADING_LINE_PATTERNS = [
    re.compile(rf"^[ \t]{{0,80}}({title})[ \t\r]*$", re.MULTILINE)
    for title in (CHAPTER_TITLE, r"[IVXLC]{1,8}(?:\.(?: [A-ZА-ЯЁ][^a-zа-яё\n]{2,80})?)?")
]
PART_BOUNDARY_PATTERNS = [re.compile(pattern) for pattern in (r"\n\r?\n", r"\n", r"[.!?] ", r"\s")]


class Chapter(NamedTuple):
    """A part of a book. `text` includes the heading."""

    title: str
    text: str


def split_into_chapters(book: ExtractedText) -> list[Chapter]:
    """Return consecutive chapters that contain all of the text of `book`.

    A chapter over the word limit, such as a book without headings, is split into numbered parts.
    """
    body_range = find_gutenberg_body(book.text)
    headings = _select_chapter_headings(book, body_range)
    if not headings:
        return list(_split_if_too_long(Chapter("", book.text)))
    if _count_words(book.text[body_range.start : headings[0].offset]) >= MIN_CHAPTER_WORD_COUNT:
        headings.insert(0, Heading(0, 1, FRONT_MATTER_TITLE))
    offsets = [0, *(heading.offset for heading in headings[1:]), len(book.text)]
    return [
        part
        for heading, (start, end) in zip(headings, pairwise(offsets), strict=True)
        for part in _split_if_too_long(Chapter(heading.title, book.text[start:end]))
    ]


def _select_chapter_headings(book: ExtractedText, body_range: range) -> list[Heading]:
    """Return the first candidate headings in `body_range` that give several chapters, or []."""
    for candidates in _iter_heading_candidates(book):
        headings = [heading for heading in candidates if heading.offset in body_range]
        if len(chapter_headings := _merge_empty_sections(book.text, headings)) > 1:
            return chapter_headings
    return []


def _iter_heading_candidates(book: ExtractedText) -> Iterator[list[Heading]]:
    """Yield lists of headings at which `book` could be split, the most reliable first."""
    chapter_levels = Counter(
        heading.level for heading in book.headings if CHAPTER_TITLE_PATTERN.match(heading.title)
    )
    min_level = chapter_levels.most_common(1)[0][0] if chapter_levels.total() > 2 else 1
    for level in sorted({heading.level for heading in book.headings if heading.level >= min_level}):
        headings = [heading for heading in book.headings if heading.level <= level]
        if median(_count_section_words(book.text, headings)) <= MAX_TYPICAL_CHAPTER_WORD_COUNT:
            yield headings
    for pattern in HEADING_LINE_PATTERNS:
        yield [Heading(match.start(), 1, match[1].strip()) for match in pattern.finditer(book.text)]
    yield list(book.headings)
    yield [
        Heading(offset, 1, f"Part {number}")
        for number, offset in enumerate(book.file_offsets, start=1)
    ]


def _merge_empty_sections(text: str, headings: Sequence[Heading]) -> list[Heading]:
    """Return the `headings` that start chapters.

    A contents list stays in the preceding chapter. Other empty sections, such as "Part One", join
    the next chapter.
    """
    last_offsets = {heading.title.casefold(): heading.offset for heading in headings}
    sections = zip(headings, _count_section_words(text, headings), strict=True)
    chapter_headings = []
    empty_headings: list[Heading] = []
    for is_empty, group in groupby(sections, lambda section: section[1] < MIN_CHAPTER_WORD_COUNT):
        group_headings = [heading for heading, _ in group]
        if is_empty:
            empty_headings = group_headings
            continue
        first_heading = group_headings[0]
        if 0 < len(empty_headings) < MIN_CONTENTS_ENTRY_COUNT:
            group_headings[0] = first_heading._replace(offset=empty_headings[0].offset)
        elif empty_headings and last_offsets[first_heading.title.casefold()] > first_heading.offset:
            del group_headings[0]  # the last contents entry, followed by a preface
        chapter_headings += group_headings
    return chapter_headings


def _count_section_words(text: str, headings: Sequence[Heading]) -> list[int]:
    offsets = [*(heading.offset for heading in headings), len(text)]
    return [_count_words(text[start:end]) for start, end in pairwise(offsets)]


def _split_if_too_long(chapter: Chapter) -> Iterator[Chapter]:
    """Yield `chapter`, or parts of similar length if it is over the limit for one text."""
    text = chapter.text
    if not is_text_too_long(text):
        yield chapter
        return
    part_count = ceil(_count_words(text) / MAX_TYPICAL_CHAPTER_WORD_COUNT) or 1
    part_length = len(text) // part_count
    offsets = [
        _find_part_boundary(text, index * part_length, part_length // 2)
        for index in range(1, part_count)
    ]
    for number, (start, end) in enumerate(pairwise([0, *offsets, len(text)]), start=1):
        title = f"{chapter.title}, part {number}" if chapter.title else f"Part {number}"
        yield Chapter(title, text[start:end])


def _find_part_boundary(text: str, offset: int, max_distance: int) -> int:
    """Return the next end of a paragraph, or else of a line, sentence or word, after `offset`."""
    matches = (
        pattern.search(text, offset, offset + max_distance) for pattern in PART_BOUNDARY_PATTERNS
    )
    return next((match.end() for match in matches if match), offset)


def _count_words(text: str) -> int:
    return len(text.split())
