"""Parses the names that teachers give to levels, including those between two levels."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from annotation.scales import Scale, find_scale_and_level

# Each pattern's group is a level's name, and its offset is in levels. "B1+" is a strong B1, so its
# offset is below the 0.5 at which it would be displayed as B2.
MODIFIERS = [
    (re.compile(pattern, re.IGNORECASE), offset)
    for pattern, offset in [
        (r"(.+?) ?(?:\+|plus)", 0.4),
        (r"(.+?) ?(?:[-−–]|minus)", -0.4),
        (r"(?:pre|below)[- ]?([aа]1)", -0.5),
        (r"(\w[12])\.1", -0.25),
        (r"(\w[12])\.2", 0.25),
        # The sublevels that reports display. "Low Intermediate" would be a level's own name.
        *(
            (template.format(sublevel), offset)
            for sublevel, offset in (("low", -1 / 3), ("mid", 0), ("high", 1 / 3))
            for template in (r"{}[- ](\w[12])", r"(.+?) \({}\)")
        ),
    ]
]
RANGE_SEPARATOR_PATTERN = re.compile(r" ?[-–—/] ?| (?:to|or) ")
GRADE_PATTERN = re.compile(
    r"(\d+(?: ?[-–/] ?\d+)?)(?:-?(?:й|ый|ой|ий|st|nd|rd|th))? ?(?:кл\.?|классы?|grade)", re.I
)
MAX_RANGE_LEVEL_COUNT = 2  # the greatest distance between the ends of a range
MAX_NAME_LENGTH = 60


class LevelValue(NamedTuple):
    scale: Scale
    value: float


def parse_level_name(name: str, scales: Sequence[Scale]) -> LevelValue | None:
    """Return the value that `name`, such as "B1", "B1+" or "A2/B1", has on one of `scales`."""
    if len(name) > MAX_NAME_LENGTH:
        return None
    if grade := GRADE_PATTERN.fullmatch(name):
        name = grade[1]
    elif name.upper() == "A0":
        name = "Pre-A1"
    return _parse_single_level(name, scales) or _parse_range(name, scales)


def _parse_single_level(name: str, scales: Sequence[Scale]) -> LevelValue | None:
    candidates = [
        (match[1], offset) for pattern, offset in MODIFIERS if (match := pattern.fullmatch(name))
    ]
    for level_name, offset in [*candidates, (name, 0)]:
        if scale_and_level := find_scale_and_level(level_name, scales):
            scale, level = scale_and_level
            return LevelValue(scale, level.value + offset * scale.step)
    return None


def _parse_range(name: str, scales: Sequence[Scale]) -> LevelValue | None:
    """Return the midpoint of the two nearby levels in `name`, or None."""
    for separator in RANGE_SEPARATOR_PATTERN.finditer(name):
        low = _parse_single_level(name[: separator.start()], scales)
        high = low and _parse_single_level(name[separator.end() :], [low.scale])
        if low and high and abs(high.value - low.value) <= MAX_RANGE_LEVEL_COUNT * low.scale.step:
            return LevelValue(low.scale, (low.value + high.value) / 2)
    return None
