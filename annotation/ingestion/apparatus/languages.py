"""Finds the parts of a text that are in another language than its passage."""

import re
from collections.abc import Iterator, Sequence

from annotation.ingestion.apparatus.lines import LineRange, count_words
from annotation.ingestion.apparatus.spans import ApparatusKind, ApparatusSpan, make_spans

MAX_GLOSSARY_ENTRY_WORD_COUNT = 12
# A higher threshold than for other scripts, because Russian prose has names and formulae in Latin
# letters, and OCR replaces Cyrillic letters with Latin ones of the same shape.
MIN_LATIN_PROPORTION = 0.9
MIN_LATIN_WORD_COUNT = 3
MIN_FOREIGN_WORD_COUNT = 2
# An English passage can be shorter than its Russian instructions and translations.
MIN_LATIN_TO_CYRILLIC_RATIO = 0.5
# With a smaller proportion in Latin letters, a text is in an unsupported language.
MIN_PASSAGE_PROPORTION = 0.15

LATIN_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏ"
# Cyrillic, Armenian, Hebrew, Arabic, the Indic scripts, Thai, Georgian, kana, Han and Hangul.
NON_LATIN_LETTERS = "\u0400-\u10ff\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
LATIN_RUN_PATTERN = re.compile(f"[{LATIN_LETTERS}]+")
NON_LATIN_RUN_PATTERN = re.compile(f"[{NON_LATIN_LETTERS}]+")
CYRILLIC_PATTERN = re.compile("[А-я]")
TRANSLATION_PATTERN = re.compile(
    rf"[^{NON_LATIN_LETTERS}]{{0,60}}?[{LATIN_LETTERS}]{{2}}[^{NON_LATIN_LETTERS}]{{0,30}}?"
    rf"(?: [-–—=]|[:\]]) [{NON_LATIN_LETTERS}][^{LATIN_LETTERS}]*$"
)
INLINE_TRANSLATION_PATTERN = re.compile(r" \((?<=[A-Za-z]{2} \()[А-яЁё][А-яЁё ,;-]{1,60}\)")
ENGLISH_WORD_PATTERN = re.compile(
    r"\b(?:the|and|of|to|is|are|you|that|it|with|for|from|by|at|he|she|they|this)\b", re.IGNORECASE
)
# Function words of French, German, Spanish, Italian, Portuguese, Dutch, Polish and Turkish.
FOREIGN_WORD_PATTERN = re.compile(
    r"\b(?:les?|la|des|du|et|une?|dans|aux|vous|sur|der|die|das|und|den|dem|ein|eine|mit|zu|Sie|auf"
    r"|el|los|las|y|en|de|del|que|con|una|por|sobre|il|di|che|alle|delle|e|os|em|uma|het|een|na|się"
    r"|ve|bir|için)\b"
)


def find_other_script_lines(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the lines that are mostly outside the passage's script, or that translate a word."""
    if not any(not line.isascii() and NON_LATIN_RUN_PATTERN.search(line) for line in lines):
        return
    latin_length = sum(map(len, filter(_is_latin, lines)))
    cyrillic_length = sum(
        len(line) for line in lines if CYRILLIC_PATTERN.search(line) and not _is_latin(line)
    )
    if latin_length < MIN_LATIN_TO_CYRILLIC_RATIO * cyrillic_length:
        is_apparatus = _is_latin
    elif latin_length >= MIN_PASSAGE_PROPORTION * sum(map(len, lines)):
        is_apparatus = _is_translation
    else:
        return
    for index, line in enumerate(lines):
        if is_apparatus(line):
            yield LineRange(index, index + 1, ApparatusKind.OTHER_LANGUAGE)


def find_foreign_lines(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the lines of an English text that are in another language with Latin letters."""
    indexes = [
        index
        for index, line in enumerate(lines)
        if _is_foreign(line) and not (index and _introduces_quotation(lines[index - 1]))
    ]
    foreign_length = sum(len(lines[index]) for index in indexes)
    if indexes and foreign_length < sum(map(len, filter(ENGLISH_WORD_PATTERN.search, lines))):
        for index in indexes:
            yield LineRange(index, index + 1, ApparatusKind.OTHER_LANGUAGE)


def find_inline_translations(text: str) -> list[ApparatusSpan]:
    """Return the Russian glosses in parentheses after the words of an English text."""
    matches = list(INLINE_TRANSLATION_PATTERN.finditer(text))
    if not matches or _compute_latin_proportion(text) < 0.5:
        return []
    return make_spans(matches, ApparatusKind.OTHER_LANGUAGE)


def _is_foreign(line: str) -> bool:
    """Return whether `line` is an unquoted sentence with only foreign function words."""
    return (
        line[-1] in ".:!?"
        and line[0].isalnum()
        and not ENGLISH_WORD_PATTERN.search(line)
        and len(set(FOREIGN_WORD_PATTERN.findall(line))) >= MIN_FOREIGN_WORD_COUNT
        and 2 * sum(map(str.islower, line.split())) > count_words(line)
    )


def _introduces_quotation(line: str) -> bool:
    return line.endswith(":") and bool(ENGLISH_WORD_PATTERN.search(line))


def _is_latin(line: str) -> bool:
    return count_words(line) >= MIN_LATIN_WORD_COUNT and (
        _compute_latin_proportion(line) > MIN_LATIN_PROPORTION
    )


def _is_translation(line: str) -> bool:
    return bool(NON_LATIN_RUN_PATTERN.search(line)) and (
        _compute_latin_proportion(line) < 0.5
        or (
            count_words(line) <= MAX_GLOSSARY_ENTRY_WORD_COUNT
            and bool(TRANSLATION_PATTERN.match(line))
        )
    )


def _compute_latin_proportion(line: str) -> float:
    latin_count, other_count = (
        sum(map(len, pattern.findall(line)))
        for pattern in (LATIN_RUN_PATTERN, NON_LATIN_RUN_PATTERN)
    )
    return latin_count / max(1, latin_count + other_count)
