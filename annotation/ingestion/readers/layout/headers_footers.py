"""Removes running headers and footers, page numbers and margin line numbers from pages."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from annotation.ingestion.readers.layout.columns import TextLine, group_into_rows
from annotation.ingestion.text.line_joining import TERMINAL_PUNCTUATION_PATTERN

# Distances from the top or bottom edge, as fractions of the page height.
MARGIN_RATIO = 0.14
OUTER_MARGIN_RATIO = 0.08
BROWSER_MARGIN_RATIO = 0.04
MAX_MARGIN_ROW_COUNT = 3
# Font sizes, as multiples of the body font size.
SMALLER_FONT_RATIO = 0.95
SAME_FONT_RATIO = 1.02
URL_OR_TIMESTAMP_PATTERN = re.compile(
    r"(?:https?|file|ﬁle)://\S+|\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?:\d\d(?:\s[AaPp][Mm])?"
)
YEAR_PATTERN = re.compile(r"\d{4}")
PAGE_NUMBER_PATTERN = re.compile(
    r"\W*(?:(?:page|p\.|стр\.?|страница) ?)?(?:\d{1,4}|(?-i:[ivx]{1,5}))(?: ?(?:of|из|/) ?\d+)?\W*",
    re.IGNORECASE,
)


def remove_headers_and_footers(
    pages: list[list[TextLine]], heights: list[float]
) -> list[list[TextLine]]:
    """Return the body lines of each of `pages`. `heights` holds the page heights in points."""
    font_sizes = [line.font_size for lines in pages for line in lines if len(line.text) > 3]
    body_font_size = median(font_sizes or [0])
    margin_rows_by_page = [
        _find_margin_rows(lines, height) for lines, height in zip(pages, heights, strict=True)
    ]
    page_counts_by_key = Counter(
        key
        for margin_rows in margin_rows_by_page
        for key in {_make_row_key(row) for row in margin_rows}
    )
    page_bodies = []
    for lines, height, margin_rows in zip(pages, heights, margin_rows_by_page, strict=True):
        has_page_number = any(_is_page_number([line]) for row in margin_rows for line in row)
        removed_lines = set(_find_line_numbers(lines))
        for row in margin_rows:
            if _is_only_sentence(row, lines, body_font_size):
                continue
            # A row between a header or footer and the body is text, unless its font is smaller.
            max_font_ratio = (
                SAME_FONT_RATIO
                if has_page_number and _is_outermost(row, lines)
                else SMALLER_FONT_RATIO
            )
            is_removable = _is_page_number(row) or _is_isolated_header(
                row, lines, height, max_font_ratio * body_font_size
            )
            is_title = lines is pages[0] and _can_be_title(row, height, body_font_size)
            if (
                _is_running_header(row, height, page_counts_by_key[_make_row_key(row)], len(pages))
                or _is_browser_header(row, height)
                or (is_removable and not is_title)
            ):
                removed_lines.update(row)
        page_bodies.append([line for line in lines if line not in removed_lines])
    return page_bodies


def _is_only_sentence(row: list[TextLine], lines: list[TextLine], body_font_size: float) -> bool:
    """Return whether `row` is the whole text of its page, as a refrain in a picture book is."""
    return (
        all(line in row or _is_page_number([line]) for line in lines)
        and row[0].font_size > SMALLER_FONT_RATIO * body_font_size
        and any(TERMINAL_PUNCTUATION_PATTERN.search(line.text) for line in row)
    )


def _find_margin_rows(lines: list[TextLine], height: float) -> list[list[TextLine]]:
    """Return the rows in the top and bottom margins that are separated from the body."""
    rows = group_into_rows(lines)
    gaps = [above[0].baseline - below[0].baseline for above, below in pairwise(rows)]
    # On a page with few rows, the gaps are not a reliable estimate of the line spacing.
    median_gap = median(gaps) if len(gaps) > 2 * MAX_MARGIN_ROW_COUNT else 0
    margin_rows = []
    for rows_from_edge in (rows, rows[::-1]):
        margin_row_count = 0
        for index, row in enumerate(rows_from_edge[:MAX_MARGIN_ROW_COUNT]):
            if _compute_edge_distance(row, height) > MARGIN_RATIO:
                break
            next_baseline = (
                rows_from_edge[index + 1][0].baseline
                if index + 1 < len(rows_from_edge)
                else -height
            )
            is_separated = abs(row[0].baseline - next_baseline) > max(
                1.3 * median_gap, 1.5 * row[0].font_size
            )
            if (
                is_separated
                or _compute_edge_distance(row, height) < OUTER_MARGIN_RATIO * 0.75
                or _is_page_number(row)
            ):
                margin_row_count = index + 1
        margin_rows += rows_from_edge[:margin_row_count]
    return margin_rows


def _make_row_key(row: list[TextLine]) -> tuple[str, int]:
    """Return a key that identifies the same header or footer across pages.

    Digits and word order are ignored, because the page number changes and may alternate sides.
    """
    words = sorted(re.findall(r"[^\W\d]+", " ".join(line.text for line in row)))
    return " ".join(words), round(row[0].baseline / 4)


def _is_running_header(
    row: list[TextLine], height: float, occurrence_count: int, page_count: int
) -> bool:
    """Return whether `row`, found on `occurrence_count` pages, is a running header or footer.

    In the outer margin two occurrences suffice, which covers per-chapter headers. Nearer the
    body, `row` must occur on 40% of `page_count` pages, since it may be printed on odd pages only.
    """
    if _compute_edge_distance(row, height) < OUTER_MARGIN_RATIO:
        return occurrence_count >= 2
    return occurrence_count >= max(2, 0.4 * page_count)


def _is_isolated_header(
    row: list[TextLine], lines: list[TextLine], height: float, max_font_size: float
) -> bool:
    """Return whether `row` is a header or footer, judging by its own page only.

    It must be in the outer margin, have no font larger than `max_font_size`, and be either far from
    the body or in a much smaller font.
    """
    if _compute_edge_distance(row, height) > OUTER_MARGIN_RATIO or any(
        line.font_size > max_font_size for line in row
    ):
        return False
    is_top = row[0].baseline > height / 2
    distances_to_body = [
        abs(line.baseline - row[0].baseline)
        for line in lines
        if line not in row and (line.baseline < row[0].baseline) == is_top
    ]
    return bool(distances_to_body) and (
        min(distances_to_body) > 2 * row[0].font_size or row[0].font_size < 0.8 * max_font_size
    )


def _is_outermost(row: list[TextLine], lines: list[TextLine]) -> bool:
    bottom_line = min(lines, key=lambda line: line.baseline)
    top_line = max(lines, key=lambda line: line.baseline)
    return bottom_line in row or top_line in row


def _is_browser_header(row: list[TextLine], height: float) -> bool:
    """Return whether `row` is a header or footer that a browser added when printing.

    Browsers print the URL or a timestamp beside the title or the page number.
    """
    is_browser_layout = len(row) > 1 and _compute_edge_distance(row, height) < BROWSER_MARGIN_RATIO
    return is_browser_layout and any(URL_OR_TIMESTAMP_PATTERN.fullmatch(line.text) for line in row)


def _can_be_title(row: list[TextLine], height: float, body_font_size: float) -> bool:
    if _is_page_number(row) and not YEAR_PATTERN.fullmatch(row[0].text):
        return False
    return row[0].baseline > height / 2 and all(
        line.font_size > body_font_size * (SMALLER_FONT_RATIO if line.is_bold else SAME_FONT_RATIO)
        for line in row
    )


def _is_page_number(row: list[TextLine]) -> bool:
    text = " ".join(line.text for line in row)
    return len(text) < 30 and bool(PAGE_NUMBER_PATTERN.fullmatch(text)) and not text.endswith(".")


def _compute_edge_distance(row: list[TextLine], height: float) -> float:
    """Return the distance from `row` to the nearer page edge, as a fraction of `height`."""
    return min(row[0].baseline, height - row[0].baseline) / max(height, 1)


def _find_line_numbers(lines: list[TextLine]) -> list[TextLine]:
    """Return the numbers to the left or right of the text, if they increase in regular steps."""
    text_lines = [line for line in lines if not line.text.isdecimal()]
    text_left = min((line.left for line in text_lines), default=0)
    text_right = max((line.right for line in text_lines), default=0)
    number_lines = [
        line
        for line in sorted(lines, key=lambda line: -line.baseline)
        if line.text.isdecimal()
        and len(line.text) < 5
        and (line.right < text_left or line.left > text_right)
    ]
    increments = {int(below.text) - int(above.text) for above, below in pairwise(number_lines)}
    return number_lines if increments and increments <= {1, 4, 5, 10} else []
