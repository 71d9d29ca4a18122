"""Grammar and vocabulary patterns that reports highlight, and their matches in a sentence."""

from collections.abc import Container, Sequence
from typing import NamedTuple


class Pattern(NamedTuple):
    key: str  # used in URLs and stored results
    name: str
    example: str
    value: float | None = None  # the CEFR level of a grammar pattern, with A1 as 1
    is_grammar: bool = True  # otherwise vocabulary, such as an idiom
    is_highlighted_by_default: bool = False  # vocabulary is always highlighted


class Match(NamedTuple):
    key: str  # the Pattern's key
    tokens: tuple[int, ...]  # token indices in the sentence, ascending
    label: str = ""  # for vocabulary, the dictionary form: "give up"


def compute_pattern_mask(patterns: Sequence[Pattern], keys: Container[str]) -> int:
    """Return a bit mask in which bit i is set if `patterns[i].key` is in `keys`."""
    return sum(1 << index for index, pattern in enumerate(patterns) if pattern.key in keys)
