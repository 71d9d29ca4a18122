"""Tests for converting the boxes of a photo into the lines of a flat page."""

import numpy as np
import pytest

from annotation.ingestion.readers.layout.columns import split_into_columns
from annotation.ingestion.readers.ocr.geometry import flatten_lines


@pytest.mark.parametrize(("tilt_degrees", "convergence"), [(7, 0), (-4, 1e-4), (0, -1e-4)])
def test_columns_are_separated_despite_tilt_and_perspective(tilt_degrees, convergence):
    texts, boxes = [], []
    for left in (-420, 15):
        for top in range(-600, 600, 30):
            corners = np.array([0, 405, 405 + 24j, 24j]) + complex(left, top)
            corners /= 1 + convergence * corners.imag
            corners = corners * np.exp(1j * np.radians(tilt_degrees)) + (600 + 800j)
            boxes.append(np.column_stack([corners.real, corners.imag]))
            texts.append(f"the line at x={left:+04} and y={top:+04} of the page")
    lines, _ = flatten_lines(boxes, texts, (1200, 1600))
    columns = [[line.text for line in column] for column in split_into_columns(lines)]
    assert columns == [texts[:40], texts[40:]]


def test_short_column_has_the_slope_of_its_own_margin():
    texts, boxes = [], []
    for left, bottom in ((-420, 900), (10, -450)):
        for top in range(-900, bottom, 30):
            corners = np.array([0, 415, 415 + 24j, 24j]) + complex(left + 0.03 * top, top)
            boxes.append(np.column_stack([corners.real + 600, corners.imag + 1000]))
            texts.append(f"the line at x={left:+04} and y={top:+04} of the page")
    lines, _ = flatten_lines(boxes, texts, (1200, 2000))
    assert [line.text for column in split_into_columns(lines) for line in column] == texts
