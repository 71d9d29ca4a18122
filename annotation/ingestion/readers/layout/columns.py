"""Sorts the lines of a page into reading order, column by column from left to right."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

# Shorter side-by-side lines are table cells or speaker labels, and are read row by row.
MIN_COLUMN_LINE_LENGTH = 14
MAX_CANDIDATE_BOUNDARY_COUNT = 6
MAX_SPLIT_DEPTH = 6
BOUNDARY_TOLERANCE_POINTS = 2


class TextLine(NamedTuple):
    """A line of text. Coordinates are in points, from the bottom left of the page."""

    text: str
    left: float
    right: float
    baseline: float
    font_size: float
    is_bold: bool


def split_into_columns(
    lines: list[TextLine], max_depth: int = MAX_SPLIT_DEPTH
) -> list[list[TextLine]]:
    """Return the columns and full-width regions of `lines` in reading order.

    The lines of each are sorted from top to bottom. `max_depth` limits the recursive splitting.
    """
    if not lines:
        return []
    left_counts = Counter(
        round(line.left) for line in lines if len(line.text) >= MIN_COLUMN_LINE_LENGTH
    )
    candidates = [
        left - BOUNDARY_TOLERANCE_POINTS
        for left, _ in left_counts.most_common(MAX_CANDIDATE_BOUNDARY_COUNT)
    ]
    boundary = max(
        candidates, key=lambda candidate: _count_lines_in_columns(lines, candidate), default=0
    )
    if not max_depth or not _count_lines_in_columns(lines, boundary):
        return [[_merge_row(row) for row in group_into_rows(lines)]]
    regions: list[list[TextLine]] = [[]]
    for band in _split_into_bands(lines, boundary):
        if columns := _split_band(band, boundary):
            regions += [*columns, []]
        else:
            regions[-1] += band
    return [column for region in regions for column in split_into_columns(region, max_depth - 1)]


def group_into_rows(lines: list[TextLine]) -> list[list[TextLine]]:
    """Group `lines` that share a baseline into rows, from top to bottom."""
    rows: list[list[TextLine]] = []
    for line in sorted(lines, key=lambda line: -line.baseline):
        if rows and _is_same_row(rows[-1][0], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _is_same_row(upper: TextLine, lower: TextLine) -> bool:
    return upper.baseline - lower.baseline < min(upper.font_size, lower.font_size) / 2


def _split_into_bands(lines: list[TextLine], boundary: float) -> Iterator[list[TextLine]]:
    """Yield bands: consecutive rows that all cross the x coordinate `boundary`, or all do not."""
    for _, band in groupby(
        group_into_rows(lines), key=lambda row: _is_boundary_crossed(row, boundary)
    ):
        yield [line for row in band for line in row]


def _is_boundary_crossed(lines: list[TextLine], boundary: float) -> bool:
    return any(line.left < boundary < line.right for line in lines)


def _split_band(
    band: list[TextLine], boundary: float
) -> tuple[list[TextLine], list[TextLine]] | None:
    """Return the columns left and right of `boundary`, or None if `band` is not two columns."""
    left_lines = [line for line in band if line.left < boundary]
    right_lines = [line for line in band if line.left >= boundary]
    if _is_boundary_crossed(band, boundary) or not (
        _is_column(left_lines, min_row_count=3) and _is_column(right_lines, min_row_count=1)
    ):
        return None
    is_side_by_side = (
        right_lines[0].baseline > left_lines[-1].baseline
        and left_lines[0].baseline > right_lines[-1].baseline - 1
    )
    return (left_lines, right_lines) if is_side_by_side else None


def _is_column(lines: list[TextLine], min_row_count: int) -> bool:
    row_lengths = [sum(len(line.text) for line in row) for row in group_into_rows(lines)]
    return len(row_lengths) >= min_row_count and median(row_lengths) >= MIN_COLUMN_LINE_LENGTH


def _count_lines_in_columns(lines: list[TextLine], boundary: float) -> int:
    return sum(
        len(band) for band in _split_into_bands(lines, boundary) if _split_band(band, boundary)
    )


def _merge_row(row: list[TextLine]) -> TextLine:
    """Merge the lines of `row` into one, which has the baseline and font of the longest."""
    row = sorted(row, key=lambda line: line.left)
    text = row[0].text
    for previous_line, line in pairwise(row):
        is_touching = abs(line.left - previous_line.right) < line.font_size / 10
        text += line.text if is_touching else f" {line.text}"
    return max(row, key=lambda line: len(line.text))._replace(
        text=text, left=row[0].left, right=max(line.right for line in row)
    )
