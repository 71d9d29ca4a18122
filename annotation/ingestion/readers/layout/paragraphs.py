"""Joins the lines of columns into paragraphs, which may span columns and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from annotation.ingestion.readers.layout.columns import TextLine
from annotation.ingestion.text.line_joining import (
    LIST_ITEM_PATTERN,
    SENTENCE_BREAK_PATTERN,
    TERMINAL_PUNCTUATION_PATTERN,
    is_sentence_continued,
    join_lines,
)

# A gap greater than this multiple of the normal line spacing separates paragraphs.
PARAGRAPH_SPACING_RATIO = 1.15
# More than double spacing separates paragraphs, even if every paragraph has only one line.
MAX_LINE_SPACING_EMS = 2.6
DEFAULT_LINE_SPACING_EMS = 1.5
MIN_INDENT_EMS = 0.7
MAX_INDENT_EMS = 4
WORD_PATTERN = re.compile(r"[^\W\d_]+")
SPLIT_WORD_PATTERN = re.compile(r"([^\W\d_]+)([-\xad])$")


class LineLayout(NamedTuple):
    """A line and its position relative to its column and the previous line."""

    line: TextLine
    indent: float
    trailing_space: float  # from the end of the line to the column's right edge, in points
    spacing_ems: float | None  # from the previous baseline; None for a column's first line
    starts_paragraph: bool


def join_into_paragraphs(columns: list[list[TextLine]]) -> str:
    """Return the text of `columns`, with a blank line between paragraphs."""
    layouts = list(_iter_line_layouts(columns))
    spacing_by_font_size = _measure_line_spacing(layouts)
    blocks = [layouts[:1]]
    for above, below in pairwise(layouts):
        if _is_block_boundary(above, below, spacing_by_font_size):
            blocks.append([])
        blocks[-1].append(below)
    vocabulary = {
        word for layout in layouts for word in WORD_PATTERN.findall(layout.line.text.lower())
    }
    return "\n\n".join(
        text for block in blocks if block for text in _iter_paragraphs(block, vocabulary)
    )


def _iter_line_layouts(columns: list[list[TextLine]]) -> Iterator[LineLayout]:
    for column in columns:
        left = min(line.left for line in column)
        right = max(line.right for line in column)
        for above, line, below in zip([None, *column], column, [*column[1:], None], strict=False):
            spacing_ems = (above.baseline - line.baseline) / line.font_size if above else None
            starts_paragraph = below is not None and _is_first_line(line, below)
            yield LineLayout(
                line, line.left - left, right - line.right, spacing_ems, starts_paragraph
            )


def _is_first_line(line: TextLine, below: TextLine) -> bool:
    """Return whether `line` is indented relative to `below`, which continues its sentence."""
    indent_ems = (line.left - below.left) / line.font_size
    is_indented = MIN_INDENT_EMS < indent_ems < MAX_INDENT_EMS
    return is_indented and is_sentence_continued(line.text, below.text)


def _measure_line_spacing(layouts: list[LineLayout]) -> dict[int, float]:
    """Return the most common line spacing within a sentence, in ems, for each font size."""
    spacing_counts: dict[int, Counter[float]] = defaultdict(Counter)
    for above, below in pairwise(layouts):
        if (
            below.spacing_ems
            and below.spacing_ems < MAX_LINE_SPACING_EMS
            and is_sentence_continued(above.line.text, below.line.text)
        ):
            spacing_counts[round(below.line.font_size)][round(below.spacing_ems, 1)] += 1
    return {font_size: counts.most_common(1)[0][0] for font_size, counts in spacing_counts.items()}


def _is_block_boundary(
    above: LineLayout, below: LineLayout, spacing_by_font_size: dict[int, float]
) -> bool:
    """Return whether a gap, a page break or a font change separates `above` from `below`."""
    font_size = below.line.font_size
    normal_spacing_ems = spacing_by_font_size.get(round(font_size), DEFAULT_LINE_SPACING_EMS)
    if below.spacing_ems and below.spacing_ems > PARAGRAPH_SPACING_RATIO * normal_spacing_ems:
        return True
    # A sentence that has a page to itself, as in a picture book, has no margin to be compared with.
    is_alone = above.spacing_ems is None and below.spacing_ems is None
    if is_alone and TERMINAL_PUNCTUATION_PATTERN.search(above.line.text[-8:]):
        return True
    if abs(above.line.font_size - font_size) > 0.08 * font_size:
        return True
    has_weight_change = above.line.is_bold != below.line.is_bold
    return has_weight_change and not is_sentence_continued(above.line.text, below.line.text)


def _iter_paragraphs(block: list[LineLayout], vocabulary: set[str]) -> Iterator[str]:
    if not _is_wrapped(block):
        # Keep the line breaks of verse and lists. `unwrap_lines` processes them as in plain text.
        yield "\n".join(layout.line.text for layout in block)
        return
    lines = [block[0].line.text]
    for above, below in pairwise(block):
        if not _is_paragraph_continued(above, below):
            yield join_lines(lines)
            lines = []
        if lines and _is_split_word(lines[-1], below.line.text, vocabulary):
            lines[-1] = lines[-1][:-1] + below.line.text
        else:
            lines.append(below.line.text)
    yield join_lines(lines)


def _is_split_word(text: str, next_text: str, vocabulary: set[str]) -> bool:
    """Return whether `text` ends in a soft hyphen, or in a hyphen inside a `vocabulary` word."""
    prefix, suffix = SPLIT_WORD_PATTERN.search(text[-40:]), WORD_PATTERN.match(next_text)
    if not prefix or not suffix:
        return False
    return prefix[2] == "\xad" or (prefix[1] + suffix[0]).lower() in vocabulary


def _is_wrapped(block: list[LineLayout]) -> bool:
    """Return whether `block` is wrapped prose, whose mid-sentence lines fill the column width."""
    full_line_flags = [
        _is_line_full(above, below)
        for above, below in pairwise(block)
        if not TERMINAL_PUNCTUATION_PATTERN.search(above.line.text[-8:])
    ]
    text = " ".join(layout.line.text for layout in block)
    has_sentence_break = any(SENTENCE_BREAK_PATTERN.search(layout.line.text) for layout in block)
    if (
        not has_sentence_break
        and all(layout.line.text[0].isupper() for layout in block[:4])
        and len(full_line_flags) > 1
    ):
        return False
    return fmean(full_line_flags or [1]) > 0.7 and bool(
        has_sentence_break or TERMINAL_PUNCTUATION_PATTERN.search(text[-8:])
    )


def _is_paragraph_continued(above: LineLayout, below: LineLayout) -> bool:
    text, next_text = above.line.text, below.line.text
    if is_sentence_continued(text, next_text):
        return True
    if below.starts_paragraph:
        return False
    is_terminated = bool(TERMINAL_PUNCTUATION_PATTERN.search(text[-8:]))
    if LIST_ITEM_PATTERN.match(next_text) and (
        is_terminated or (not next_text[0].isalnum() and next_text[0] not in "-–—")
    ):
        return False
    is_indented = below.indent - above.indent > MIN_INDENT_EMS * below.line.font_size
    return _is_line_full(above, below) and not (is_indented and is_terminated)


def _is_line_full(above: LineLayout, below: LineLayout) -> bool:
    """Return whether the first word of `below` would not have fitted at the end of `above`."""
    next_line = below.line
    character_count = len(next_line.text.partition(" ")[0]) + 1
    # The word and one space at the line's mean character width, plus 25% for wide characters.
    word_width = 1.25 * character_count * (next_line.right - next_line.left) / len(next_line.text)
    return above.trailing_space < word_width + next_line.font_size / 2
