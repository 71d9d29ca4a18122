"""Recognizes verse, whose lines can be as even in length as those of wrapped prose."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

MAX_VERSE_LINE_LENGTH = 70
MIN_STANZA_LINE_COUNT = 4
MIN_PHRASE_BREAK_COUNT = 7

WORD_PATTERN = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
RHYME_PATTERN = re.compile(r"[aeiouy]+[^aeiouy]*e?$|\w?[аеёиоуыэюя][^аеёиоуыэюя]*$")
SENTENCE_END_PATTERN = re.compile(r"[.!?:…][\"'’”»)]*$")
INNER_PERIOD_PATTERN = re.compile(r"\w\.[\"'’”»)]* ")
# Wrapping ends about a third of the lines of prose with one of these words. A poet rarely does.
FUNCTION_WORD_PATTERN = re.compile(
    r" (?:a|an|the|and|or|but|of|to|in|on|at|by|for|from|with|as|that|which|who|if|than|into|is|are"
    r"|was|were|be|has|have|had|his|its|their|my|your|our|I|he|she|we|they|not|will|would"
    r"|[вксуоиа]|на|из|от|по|для|не|но|что|как|за|до)$"
)


def is_verse(lines: Sequence[str]) -> bool:
    """Return whether consecutive `lines` have the capitals, pauses, rhymes or refrains of verse."""
    if len(lines) < 3 or max(map(len, lines)) > MAX_VERSE_LINE_LENGTH:
        return False
    if _has_initial_capitals(lines):
        return True
    if len(lines) < MIN_STANZA_LINE_COUNT or _compute_function_word_rate(lines[:-1]) > 0.15:
        return False
    return (
        fmean(not line[-1].isalnum() and line[-1] != "-" for line in lines[:-1]) > 0.7
        or _has_rhymes(lines)
        or _has_refrain(lines)
    )


def are_phrase_breaks(line_groups: Sequence[Sequence[str]]) -> bool:
    """Return whether all `line_groups` break their lines between phrases, as free verse does."""
    lines = [line for group in line_groups for line in group[:-1]]
    return (
        len(lines) >= max(MIN_PHRASE_BREAK_COUNT, 2 * sum(len(group) > 1 for group in line_groups))
        and max(map(len, lines)) <= MAX_VERSE_LINE_LENGTH
        and _compute_function_word_rate(lines) < 0.08
        and fmean(bool(INNER_PERIOD_PATTERN.search(line)) for line in lines) < 0.08
        and not any(line.endswith("-") for line in lines)
    )


def _has_initial_capitals(lines: Sequence[str]) -> bool:
    """Return whether most lines that continue a sentence start with a capitalized word."""
    continuations = [
        next_line for line, next_line in pairwise(lines) if not SENTENCE_END_PATTERN.search(line)
    ]
    capital_count = sum(line[0].isupper() and not line.isupper() for line in continuations)
    return capital_count >= max(2, 0.6 * len(continuations)) and not any(
        FUNCTION_WORD_PATTERN.search(line) or line.endswith("-") for line in lines[:3]
    )


def _compute_function_word_rate(lines: Sequence[str]) -> float:
    return fmean(bool(FUNCTION_WORD_PATTERN.search(line[-8:])) for line in lines)


def _has_rhymes(lines: Sequence[str]) -> bool:
    """Return whether each four lines, on average, have a pair with the same spelling of a rhyme."""
    endings = [_get_rhyme(line) for line in lines]
    pair_count = sum(
        bool(ending) and ending in endings[index + 1 : index + 3]
        for index, ending in enumerate(endings)
    )
    return pair_count >= len(lines) / MIN_STANZA_LINE_COUNT and not any(
        INNER_PERIOD_PATTERN.search(line) for line in lines
    )


def _get_rhyme(line: str) -> str:
    """Return the last syllable of `line` from its vowel, or "" if it is only an inflection."""
    last_word = "".join(WORD_PATTERN.findall(line.lower())[-1:])
    match = RHYME_PATTERN.search(last_word)
    is_inflection = len(last_word) > 5 and last_word.endswith(("ed", "es", "ing", "y", "ion", "er"))
    return match[0] if match and not is_inflection else ""


def _has_refrain(lines: Sequence[str]) -> bool:
    """Return whether at least a quarter of `lines` repeat the first two words of another."""
    openings = {tuple(WORD_PATTERN.findall(line.lower())[:2]) for line in lines}
    return len(openings) <= 0.75 * len(lines)
