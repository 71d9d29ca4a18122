"""Estimates the level of a word that is not in the lexicon, from its frequency and its family."""

from collections.abc import Iterator

from scoring.engine.languages.english.lexicon.lookup import list_readings
from scoring.engine.languages.english.word_frequency import MAX_WORD_LENGTH, get_zipf_frequency

MIN_VALUE = 2.5  # B1. Every easier word is listed.
MAX_VALUE = 6.4
# The frequency estimate is MAX_VALUE at this Zipf frequency or below.
MAX_VALUE_ZIPF = 1.5
LEVELS_PER_ZIPF_UNIT = 0.9
# A derivative or a compound is this much harder than its hardest part.
DERIVATION_PENALTY = 1.0
MIN_PART_LENGTH = 4

PREFIXES = (
    *("anti", "bio", "co", "counter", "de", "dis", "eco", "ex", "hyper", "inter", "mega", "micro"),
    *("mid", "mini", "mis", "multi", "neo", "non", "out", "over", "post", "pre", "pro", "re"),
    *("semi", "sub", "super", "ultra", "un", "under"),
)
SUFFIXES = (
    *("ability", "able", "al", "ally", "ation", "er", "ful", "hood", "ish", "ism", "ist", "ity"),
    *("ise", "ize", "less", "ly", "ment", "ness", "ship", "y"),
)


def estimate_value(word: str) -> float:
    """Return the CEFR value of the unlisted, lower-case `word`.

    It is the frequency estimate, averaged with the family estimate if that is lower.
    """
    zipf_excess = max(0, get_zipf_frequency(word) - MAX_VALUE_ZIPF)
    frequency_value = MAX_VALUE - LEVELS_PER_ZIPF_UNIT * zipf_excess
    family_value = min(
        (value + DERIVATION_PENALTY for value in _iter_family_values(word[:MAX_WORD_LENGTH])),
        default=frequency_value,
    )
    return round(max(MIN_VALUE, min(frequency_value, (frequency_value + family_value) / 2)), 1)


def _iter_family_values(word: str) -> Iterator[float]:
    """Yield the value of the hardest part, for each way to build `word` from listed words."""
    stems = [
        word.removeprefix(prefix).lstrip("-") for prefix in PREFIXES if word.startswith(prefix)
    ]
    for suffix in SUFFIXES:
        if (stem := word.removesuffix(suffix)) != word:
            stems += (stem, f"{stem}e", stem.removesuffix("i") + "y")
    compounds = [(word[:offset], word[offset:]) for offset in range(len(word))]
    for parts in (*zip(stems), *compounds):
        if min(map(len, parts)) >= MIN_PART_LENGTH and all(
            readings := list(map(list_readings, parts))
        ):
            yield max(part_readings[0].entry.value for part_readings in readings)
