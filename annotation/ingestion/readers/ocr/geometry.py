"""Converts the boxes of a tilted photo into the lines of a flat page. Runs in the sandbox process.

Layout analysis expects what a PDF has: level baselines, aligned margins and exact font sizes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.ingestion.readers.layout.columns import TextLine

# The four (x, y) corners in pixels, clockwise from the top left.
type Box = NDArray[np.float32]
type Floats = NDArray[np.float64]

# Every page is scaled so that its body text has this size, in points.
BODY_FONT_SIZE = 11
CHARACTER_WIDTH_EMS = 0.47
MIN_HEADING_SIZE_RATIO = 1.25
MARGIN_TOLERANCE_EMS = 0.4
MIN_MARGIN_LINE_COUNT = 4
MIN_COLUMN_WIDTH_EMS = 8
# Candidates for the horizontal drift of a margin per unit of height, most nearly vertical first.
MARGIN_SLOPES = sorted(np.linspace(-0.15, 0.15, 121), key=abs)


class Margin(NamedTuple):
    """The left edge of a column: the line `x + slope * y`, and a mask of the lines on it."""

    x: float
    slope: float
    is_aligned: NDArray[np.bool_]


def measure_tilt_degrees(boxes: list[Box]) -> float:
    """Return the clockwise angle, from -90 to 90, of the long sides of `boxes`."""
    if not boxes:
        return 0
    corners = np.array(boxes) @ np.array([1, 1j])
    top_sides, left_sides = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    long_sides = np.where(abs(top_sides) > abs(left_sides), top_sides, left_sides)
    # Squaring doubles each angle, so that opposite directions agree, and favours long lines.
    return float(np.angle(np.sum(long_sides**2), deg=True) / 2)


def flatten_lines(
    boxes: list[Box], texts: list[str], image_size: tuple[int, int]
) -> tuple[list[TextLine], float]:
    """Return a line for each of `boxes` and `texts`, and the page height, in points."""
    if not boxes:
        return [], 0
    width, height = image_size
    # Points are complex numbers, relative to the centre of the image.
    corners = np.array(boxes) @ np.array([1, 1j]) - complex(width, height) / 2
    corners *= np.exp(-1j * np.radians(measure_tilt_degrees(boxes)))
    starts, ends = (corners[:, 0] + corners[:, 3]) / 2, (corners[:, 1] + corners[:, 2]) / 2
    lengths = np.array([len(text) for text in texts])
    character_widths = abs(ends - starts) / lengths
    box_heights = abs(corners[:, 3] - corners[:, 0])
    body_character_width = np.median(np.repeat(character_widths, lengths))
    # Capitals widen a line and descenders heighten it, but only a larger font does both.
    size_ratios = np.minimum(
        character_widths / body_character_width,
        box_heights / np.median(np.repeat(box_heights, lengths)),
    )
    font_sizes = BODY_FONT_SIZE * np.where(size_ratios > MIN_HEADING_SIZE_RATIO, size_ratios, 1)
    scale = BODY_FONT_SIZE * CHARACTER_WIDTH_EMS / body_character_width
    ys = scale * (starts.imag + ends.imag) / 2
    lefts, rights = _straighten_margins(scale * starts.real, scale * ends.real, ys)
    baselines = scale * height / 2 - ys
    rows = np.column_stack([lefts, rights, baselines, font_sizes]).tolist()
    lines = [
        TextLine(text, left, right, baseline, font_size, is_bold=False)
        for text, (left, right, baseline, font_size) in zip(texts, rows, strict=True)
    ]
    return lines, float(scale * height)


def _straighten_margins(lefts: Floats, rights: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """Return `lefts` and `rights` without the drift that perspective gives to each column."""
    margins = sorted(_find_margins(lefts, ys), key=lambda margin: margin.x)
    if not margins:
        return lefts, rights
    xs, slopes = [margin.x for margin in margins], [margin.slope for margin in margins]
    lefts = lefts - np.interp(lefts, xs, slopes) * ys
    rights = rights - np.interp(rights, xs, slopes) * ys
    for margin in margins:
        lefts[margin.is_aligned] = margin.x
    # A box is padded, so it can reach across a narrow gutter.
    return lefts, np.maximum(lefts, rights - BODY_FONT_SIZE / 2)


def _find_margins(lefts: Floats, ys: Floats) -> list[Margin]:
    """Return the straight lines on which most `lefts` lie, one for each column."""
    margins = []
    is_unassigned = np.ones(len(lefts), dtype=bool)
    while is_unassigned.any():
        margin = max(
            (_fit_margin(lefts, ys, slope, is_unassigned) for slope in MARGIN_SLOPES),
            key=lambda margin: margin.is_aligned.sum(),
        )
        if margin.is_aligned.sum() < MIN_MARGIN_LINE_COUNT:
            break
        margin = _refine_margin(margin, lefts, ys)
        margins.append(margin)
        distances = abs(lefts - margin.slope * ys - margin.x)
        is_unassigned &= distances > MIN_COLUMN_WIDTH_EMS * BODY_FONT_SIZE
    return margins


def _refine_margin(margin: Margin, lefts: Floats, ys: Floats) -> Margin:
    """Return the least-squares fit to the lines of `margin`, which many slopes align equally."""
    aligned_lefts, aligned_ys = lefts[margin.is_aligned], ys[margin.is_aligned]
    slope, x = np.polyfit(aligned_ys, aligned_lefts, deg=1)
    return margin._replace(x=float(x), slope=float(slope))


def _fit_margin(lefts: Floats, ys: Floats, slope: float, mask: NDArray[np.bool_]) -> Margin:
    """Return the margin of the given `slope` that aligns the most lines in `mask`."""
    xs = lefts - slope * ys
    are_near = (abs(xs[mask, None] - xs) < MARGIN_TOLERANCE_EMS * BODY_FONT_SIZE) & mask
    is_aligned = are_near[are_near.sum(axis=1).argmax()]
    return Margin(float(np.median(xs[is_aligned])), slope, is_aligned)
