"""Plain-text forms of what a document shows by formatting: list numbers, gaps and superscripts."""

import re
from string import ascii_lowercase

GAP = "_____"
# Underlined whitespace is a gap if it is wider than the spacing between underlined words.
GAP_WHITESPACE_PATTERN = re.compile(r"\s*\t\s*|\s{3,}")
SUPERSCRIPT_NUMBER_PATTERN = re.compile(r"[0-9\s,–-]+")
SUPERSCRIPT_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
MAX_ROMAN_NUMBER = 39


def format_list_marker(number: int, list_type: str) -> str:
    """Return the marker of item `number`, such as "b.".

    `list_type` is a value of HTML's `type` attribute: "1", "a", "A", "i" or "I". A number that
    `list_type` cannot represent is written in digits.
    """
    if list_type in ("a", "A") and 1 <= number <= len(ascii_lowercase):
        marker = ascii_lowercase[number - 1]
    elif list_type in ("i", "I") and 1 <= number <= MAX_ROMAN_NUMBER:
        marker = "x" * (number // 10) + ROMAN_UNITS[number % 10]
    else:
        marker = str(number)
    return f"{marker.upper() if list_type.isupper() else marker}."


def format_superscript(text: str) -> str:
    """Return the raised `text` in superscript digits if it is numeric, or else unchanged."""
    return (
        text.translate(SUPERSCRIPT_DIGITS) if SUPERSCRIPT_NUMBER_PATTERN.fullmatch(text) else text
    )


def format_underlined(text: str) -> str:
    """Return the underlined `text` with `GAP` in place of each wide run of whitespace."""
    return GAP_WHITESPACE_PATTERN.sub(GAP, text)
