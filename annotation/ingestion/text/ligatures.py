"""Restores the "fi" and "fl" ligatures that the OneStopEnglish corpus lost upstream.

In the corpus, a ligature is either replaced by a space ("dif cult") or followed by one
("diffi cult"). ligatures.txt lists each affected word, with brackets around the ligature. If the
remainder is itself a word, the entry includes a neighbouring word: "goes [fl]at".
"""

import re
from functools import cache
from pathlib import Path

ENTRIES_PATH = Path(__file__).with_name("ligatures.txt")
ENTRY_PATTERN = re.compile(r"(.*)\[(f[il])\](.*)")
WORD_PATTERN = re.compile(r"[a-z]+")
# The first branch removes the space that a lost ligature leaves after a hyphen or a quotation mark.
WORD_START = r"(?:(?<=\w-|.[“‘(]) |(?<![\w’'-])|(?<=\w\w-))"
WORD_END = r"(?!\w|[’'](?!s\b)\w)"  # "lm’s" ends at the apostrophe, but "t’ai" does not.


def restore_ligatures(text: str) -> str:
    """Return `text`, which is from the OneStopEnglish corpus, with its damaged words restored."""
    words = set(WORD_PATTERN.findall(text.lower()))
    for damaged, repaired, damaged_words in _load_repairs():
        if damaged_words <= words:
            text = _replace_phrase(text, damaged, repaired)
    return text


def read_entries() -> list[tuple[str, str, str]]:
    """Return (prefix, ligature, suffix) for each entry of `ENTRIES_PATH`."""
    return ENTRY_PATTERN.findall(ENTRIES_PATH.read_text(encoding="utf-8"))


@cache
def _load_repairs() -> list[tuple[str, str, set[str]]]:
    """Return each damaged form, its repair and its words.

    Longer forms come first, so that "bene t" is restored before "t" can become "fit".
    """
    repairs = [
        (damaged, prefix + ligature + suffix, set(WORD_PATTERN.findall(damaged)))
        for prefix, ligature, suffix in read_entries()
        for damaged in (
            f"{prefix.rstrip()} {suffix.lstrip()}".strip(),
            f"{prefix}{ligature} {suffix}",
        )
    ]
    return sorted(repairs, key=lambda repair: (-repair[0].count(" "), -len(repair[0])))


def _replace_phrase(text: str, damaged: str, repaired: str) -> str:
    """Replace the whole words `damaged` in `text`, also if only the first letter is a capital."""
    replacements = {damaged: repaired}
    if damaged[0] == repaired[0] and " " in damaged:
        replacements[damaged.capitalize()] = repaired.capitalize()
    for old, new in replacements.items():
        if old in text:
            text = re.sub(rf"{WORD_START}{re.escape(old)}{WORD_END}", new, text)
    return text
