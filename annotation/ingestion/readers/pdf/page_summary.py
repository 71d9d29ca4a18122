"""Collects the glyphs and images of a PDF page, and summarizes them as JSON-ready data."""

from collections import defaultdict
from collections.abc import Iterator
from math import atan2, copysign, degrees, hypot
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTContainer, LTCurve, LTImage, LTItem
from pdfminer.pdffont import PDFFont, PDFUnicodeNotDefined
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import Matrix

from annotation.ingestion.readers.layout.columns import TextLine
from annotation.ingestion.readers.pdf.glyphs import Glyph, rotate_point
from annotation.ingestion.readers.pdf.lines import build_lines

# A page with more curves than this probably has text that was converted to outlines.
OUTLINED_TEXT_CURVE_THRESHOLD = 200
REPLACEMENT_CHARACTER = "\ufffd"
MAX_UNDEFINED_GLYPH_RATIO = 0.2
ANGLE_TOLERANCE_DEGREES = 11
# Text at another angle than the page's with fewer distinct words is a watermark or a stamp.
MIN_ROTATED_BLOCK_WORD_COUNT = 25


class PageSummarizer(PDFPageAggregator):
    """A pdfminer device that records glyphs at any angle."""

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        super().begin_page(page, ctm)
        self._glyphs: list[Glyph] = []
        self._follows_space = False

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        *_: object,
    ) -> float:
        """Record the glyph `cid`, and return its advance in text space."""
        try:
            text = font.to_unichr(cid).replace("\0", REPLACEMENT_CHARACTER)
        except PDFUnicodeNotDefined:
            text = REPLACEMENT_CHARACTER
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, x, y = matrix
        scale = hypot(a, b)
        font_size = abs(fontsize * (a * d - b * c)) / (scale or 1)
        if text.strip() and font_size:
            direction = copysign(1, fontsize * scaling)
            self._glyphs.append(
                Glyph(
                    text=text,
                    left=x + c * rise,
                    baseline=y + d * rise,
                    width=abs(advance) * scale,
                    font_size=font_size,
                    angle_degrees=round(degrees(atan2(direction * b, direction * a))) % 360,
                    is_bold="bold" in str(font.fontname).lower(),
                    follows_space=self._follows_space,
                )
            )
        self._follows_space = text.isspace()
        return advance

    def summarize_page(self) -> dict[str, Any]:
        """Return the text and image coverage of the page that was processed last.

        "lines" and "height" are in the page's main writing direction. "rotated_blocks" holds the
        lines of each other direction.
        """
        page = self.get_result()
        items = list(_iter_leaf_items(page))
        images = [item for item in items if isinstance(item, LTImage)]
        undefined_count = sum(glyph.text == REPLACEMENT_CHARACTER for glyph in self._glyphs)
        is_legible = undefined_count <= MAX_UNDEFINED_GLYPH_RATIO * len(self._glyphs)
        glyphs_by_angle = _group_by_angle(self._glyphs if is_legible else [])
        main_angle = next(filter(_is_near_right_angle, glyphs_by_angle), 0)
        lines_by_angle = {
            angle: build_lines(_rotate_glyphs(glyphs, angle, page.width, page.height))
            for angle, glyphs in glyphs_by_angle.items()
        }
        lines = lines_by_angle.pop(main_angle, [])
        image_area = sum(image.width * image.height for image in images)
        curve_count = sum(isinstance(item, LTCurve) for item in items)
        return {
            "height": page.width if round(main_angle / 90) % 2 else page.height,
            "lines": lines,
            "rotated_blocks": list(filter(_is_passage, lines_by_angle.values())),
            "image_area_ratio": image_area / max(page.width * page.height, 1),
            "has_outlined_text": curve_count > OUTLINED_TEXT_CURVE_THRESHOLD,
            "is_legible": is_legible,
        }


def _iter_leaf_items(container: LTContainer[Any]) -> Iterator[LTItem]:
    for item in container:
        if isinstance(item, LTContainer):
            yield from _iter_leaf_items(item)
        else:
            yield item


def _group_by_angle(glyphs: list[Glyph]) -> dict[int, list[Glyph]]:
    """Group `glyphs` by approximate writing direction, in descending order of total font size."""
    weights: dict[int, float] = defaultdict(float)
    for glyph in glyphs:
        weights[glyph.angle_degrees] += glyph.font_size
    groups: dict[int, list[Glyph]] = {}
    group_by_angle = {}
    for angle in sorted(weights, key=lambda angle: -weights[angle]):
        group_angle = next((other for other in groups if _is_near_angle(angle, other)), angle)
        group_by_angle[angle] = groups.setdefault(group_angle, [])
    for glyph in glyphs:
        group_by_angle[glyph.angle_degrees].append(glyph)
    return groups


def _is_near_angle(angle_degrees: int, other_degrees: int) -> bool:
    return abs((angle_degrees - other_degrees + 180) % 360 - 180) <= ANGLE_TOLERANCE_DEGREES


def _is_near_right_angle(angle_degrees: int) -> bool:
    return _is_near_angle(angle_degrees, 90 * round(angle_degrees / 90))


def _rotate_glyphs(
    glyphs: list[Glyph], angle_degrees: int, width: float, height: float
) -> list[Glyph]:
    """Return `glyphs` on a page of `width` by `height` that is rotated to make them horizontal."""
    if not angle_degrees:
        return glyphs
    corners = [rotate_point(x, y, angle_degrees) for x in (0, width) for y in (0, height)]
    min_x, min_y = map(min, zip(*corners, strict=True))
    origins = (rotate_point(glyph.left, glyph.baseline, angle_degrees) for glyph in glyphs)
    return [
        glyph._replace(left=x - min_x, baseline=y - min_y, angle_degrees=0)
        for glyph, (x, y) in zip(glyphs, origins, strict=True)
    ]


def _is_passage(lines: list[TextLine]) -> bool:
    words = {word for line in lines for word in line.text.split()}
    return len(lines) > 1 and len(words) >= MIN_ROTATED_BLOCK_WORD_COUNT
