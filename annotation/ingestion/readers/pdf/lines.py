"""Groups the glyphs of a page into lines, and infers the spaces between words from the gaps.

Gaps are measured in ems, that is, in multiples of the font size.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from annotation.ingestion.readers.layout.columns import TextLine
from annotation.ingestion.readers.pdf.glyphs import Glyph, compose_accents, remove_overprinting

COLUMN_GAP_EMS = 1.0
# The gap that separates words is this fraction of the line's usual word gap, within these bounds.
WORD_GAP_RATIO = 0.6
MIN_WORD_GAP_EMS = 0.04
MAX_WORD_GAP_EMS = 0.13
# A line with fewer gaps than this uses the statistics of its page.
MIN_LETTER_GAP_COUNT = 4
MIN_WORD_GAP_COUNT = 3
MAX_SHORT_LINE_LETTER_GAP_EMS = 0.1
DROP_CAPITAL_FONT_RATIO = 1.7
NOTE_MARK_PATTERN = re.compile(r" ?\d+(?:[,–-] ?\d+)*")
SUPERSCRIPTS = str.maketrans("0123456789–-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


class Gap(NamedTuple):
    """The distance between two consecutive glyphs, and whether it holds a space character."""

    width_ems: float
    has_space: bool


class Spacing(NamedTuple):
    """The usual gap between letters, and the usual extra gap between words."""

    letter_gap_ems: float
    word_gap_ems: float


DEFAULT_SPACING = Spacing(letter_gap_ems=0, word_gap_ems=0.25)


def build_lines(glyphs: list[Glyph]) -> list[TextLine]:
    """Return the lines of `glyphs`, which are horizontal and in drawing order."""
    runs = list(_group_into_runs(compose_accents(remove_overprinting(glyphs))))
    gaps_by_run = [_measure_gaps(run) for run in runs]
    page_spacing = _measure_spacing(
        glyphs, [gap for gaps in gaps_by_run for gap in gaps], DEFAULT_SPACING
    )
    return [
        _build_line(run, gaps, _measure_spacing(run, gaps, page_spacing))
        for run, gaps in zip(runs, gaps_by_run, strict=True)
    ]


def _group_into_runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Yield the runs of `glyphs` that are adjacent on one line."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run and not _is_run_continued(run, glyph):
            yield run
            run = []
        run.append(glyph)
    if run:
        yield run


def _is_run_continued(run: list[Glyph], glyph: Glyph) -> bool:
    previous = run[-1]
    if len(run) <= 2 and previous.font_size > DROP_CAPITAL_FONT_RATIO * glyph.font_size:
        return False
    font_size = max(glyph.font_size, previous.font_size)
    return (
        abs(glyph.baseline - previous.baseline) <= 0.6 * font_size
        and -font_size < glyph.left - previous.right < COLUMN_GAP_EMS * font_size
    )


def _measure_gaps(run: list[Glyph]) -> list[Gap]:
    gaps = [
        Gap(
            (glyph.left - previous.right) / max(glyph.font_size, previous.font_size),
            glyph.follows_space,
        )
        for previous, glyph in pairwise(run)
    ]
    # In "T H E  E N D", the spaces are letter spacing, and only the wider gap separates words.
    if len(gaps) >= MIN_LETTER_GAP_COUNT and all(gap.has_space for gap in gaps):
        widths = [gap.width_ems for gap in gaps]
        if max(widths) > 1.6 * median(widths):
            return [Gap(width, has_space=False) for width in widths]
    return gaps


def _measure_spacing(glyphs: list[Glyph], gaps: list[Gap], fallback: Spacing) -> Spacing:
    """Return the spacing of `glyphs`, relying on `fallback` if there are too few `gaps`."""
    widths = sorted(gap.width_ems for gap in gaps if not gap.has_space)
    letter_gap = widths[len(widths) // 3] if widths else 0
    # Evenly spaced digits and symbols, as in "1 + 2 = 3", are not one letter-spaced word.
    is_mostly_letters = 3 * sum(glyph.text.isalpha() for glyph in glyphs) > 2 * len(glyphs)
    if len(widths) < MIN_LETTER_GAP_COUNT or not is_mostly_letters:
        letter_gap = min(letter_gap, max(fallback.letter_gap_ems, MAX_SHORT_LINE_LETTER_GAP_EMS))
    word_gaps = [gap.width_ems for gap in gaps if gap.has_space] or [
        width for width in widths if width > letter_gap + MIN_WORD_GAP_EMS
    ]
    if len(word_gaps) < MIN_WORD_GAP_COUNT:
        return Spacing(letter_gap, fallback.word_gap_ems)
    return Spacing(letter_gap, median(word_gaps) - letter_gap)


def _build_line(run: list[Glyph], gaps: list[Gap], spacing: Spacing) -> TextLine:
    min_word_gap = spacing.letter_gap_ems + min(
        max(WORD_GAP_RATIO * spacing.word_gap_ems, MIN_WORD_GAP_EMS), MAX_WORD_GAP_EMS
    )
    prefixes = ["", *(" " if gap.has_space or gap.width_ems > min_word_gap else "" for gap in gaps)]
    baseline = median(glyph.baseline for glyph in run)
    font_size = median(glyph.font_size for glyph in run)

    def is_raised(glyph: Glyph) -> bool:
        return glyph.font_size < 0.9 * font_size and glyph.baseline - baseline > 0.2 * font_size

    text = ""
    for is_superscript, pairs in groupby(
        zip(prefixes, run, strict=True), key=lambda pair: is_raised(pair[1])
    ):
        part = "".join(prefix + glyph.text for prefix, glyph in pairs)
        is_note_mark = is_superscript and NOTE_MARK_PATTERN.fullmatch(part)
        text += part.translate(SUPERSCRIPTS) if is_note_mark else part
    return TextLine(
        text=text.strip(),
        left=run[0].left,
        right=run[-1].right,
        baseline=baseline,
        font_size=max(font_size, 1),
        is_bold=all(glyph.is_bold for glyph in run),
    )
