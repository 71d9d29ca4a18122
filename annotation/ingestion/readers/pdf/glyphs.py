"""The glyphs of a PDF page, and the repairs that depend on their positions."""

import unicodedata
from collections import defaultdict
from math import cos, radians, sin
from typing import NamedTuple

# The maximum offset of a copy that simulates bold type or a shadow.
MAX_OVERPRINT_OFFSET_EMS = 0.45
# A copy of a single glyph must be nearer, or the second letter of "ll" would be taken for one.
MAX_SINGLE_OVERPRINT_OFFSET_EMS = 0.13
BASELINE_BUCKET_POINTS = 8
COMBINING_MARKS = dict(
    zip("`´ˆ˜¯˘¨˚ˇ¸", "\u0300\u0301\u0302\u0303\u0304\u0306\u0308\u030a\u030c\u0327", strict=True)
)


class Glyph(NamedTuple):
    """A visible character. `left` and `baseline` give its origin, in points."""

    text: str
    left: float
    baseline: float
    width: float
    font_size: float
    angle_degrees: int  # the writing direction, anticlockwise from left-to-right
    is_bold: bool
    follows_space: bool

    @property
    def right(self) -> float:
        return self.left + self.width


def rotate_point(x: float, y: float, angle_degrees: int) -> tuple[float, float]:
    """Return the point (`x`, `y`) in axes that are rotated anticlockwise by `angle_degrees`."""
    angle = radians(angle_degrees)
    return x * cos(angle) + y * sin(angle), y * cos(angle) - x * sin(angle)


def remove_overprinting(glyphs: list[Glyph]) -> list[Glyph]:
    """Return `glyphs`, which are in drawing order, without the sequences that are drawn again."""
    originals: list[Glyph] = []
    indexes_by_key: dict[tuple[str, int], list[int]] = defaultdict(list)
    index = 0
    while index < len(glyphs):
        glyph = glyphs[index]
        bucket = round(glyph.baseline / BASELINE_BUCKET_POINTS)
        copy_length = 0
        if originals and not _is_advancing(originals[-1], glyph):
            copy_length = max(
                (
                    _measure_copy_length(originals, original_index, glyphs, index)
                    for nearby_bucket in (bucket - 1, bucket, bucket + 1)
                    for original_index in indexes_by_key[glyph.text, nearby_bucket]
                ),
                default=0,
            )
        if not copy_length:
            indexes_by_key[glyph.text, bucket].append(len(originals))
            originals.append(glyph)
        index += copy_length or 1
    return originals


def _is_advancing(previous: Glyph, glyph: Glyph) -> bool:
    return glyph.baseline == previous.baseline and glyph.left > previous.right - previous.width / 4


def _measure_copy_length(
    originals: list[Glyph], original_index: int, glyphs: list[Glyph], index: int
) -> int:
    """Return how many `glyphs` from `index` overprint the `originals` from `original_index`."""
    length = 0
    while (
        original_index + length < len(originals)
        and index + length < len(glyphs)
        and _is_copy(
            originals[original_index + length], glyphs[index + length], MAX_OVERPRINT_OFFSET_EMS
        )
    ):
        length += 1
    if length == 1:
        return _is_copy(originals[original_index], glyphs[index], MAX_SINGLE_OVERPRINT_OFFSET_EMS)
    return length


def _is_copy(original: Glyph, glyph: Glyph, max_offset_ems: float) -> bool:
    offset = max(abs(glyph.left - original.left), abs(glyph.baseline - original.baseline))
    return glyph.text == original.text and offset < max_offset_ems * glyph.font_size


def compose_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """Return `glyphs` with each accent that is drawn over a letter merged into that letter."""
    composed: list[Glyph] = []
    for glyph in glyphs:
        if composed and (glyph.text in COMBINING_MARKS or composed[-1].text in COMBINING_MARKS):
            previous = composed[-1]
            accent, letter = (
                (glyph, previous) if glyph.text in COMBINING_MARKS else (previous, glyph)
            )
            if (
                letter.text.isalpha()
                and letter.left < accent.left + accent.width / 2 < letter.right
                and abs(accent.baseline - letter.baseline) < letter.font_size / 2
            ):
                text = letter.text.replace("ı", "i") + COMBINING_MARKS[accent.text]
                composed[-1] = letter._replace(
                    text=unicodedata.normalize("NFC", text), follows_space=previous.follows_space
                )
                continue
        composed.append(glyph)
    return composed
