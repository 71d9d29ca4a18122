"""Russian word frequencies, and the CEFR levels estimated from them."""

from functools import cache, lru_cache
from math import log10

from wordfreq import get_frequency_dict

from scoring.engine.core.document import CONTENT_POS, Token
from scoring.engine.languages.russian.lexicon import (
    RUSSIAN_WORD_PATTERN,
    WORD_CACHE_SIZE,
    get_morphological_parses,
    replace_yo,
)

VOWELS = frozenset("аеёиоуыэюя")
# The lowest frequency in wordfreq's list.
MIN_ZIPF = 1.0
# The minimum Zipf frequency of a lemma at A1, A2, B1, B2 and C1.
LEVEL_ZIPF_THRESHOLDS = (5.2, 4.8, 4.4, 3.9, 3.3)
# A form that contributes more than this fraction of a lemma's frequency is checked for homonyms.
HOMONYM_CHECK_FRACTION = 0.15


def is_vocabulary(token: Token) -> bool:
    """Return whether `token` is a Russian word other than a name, number or abbreviation."""
    return token.pos not in ("PROPN", "X") and bool(RUSSIAN_WORD_PATTERN.fullmatch(token.text))


def is_content_word(token: Token) -> bool:
    return token.pos in CONTENT_POS and is_vocabulary(token)


@lru_cache(WORD_CACHE_SIZE)
def count_syllables(word: str) -> int:
    return sum(letter in VOWELS for letter in word.lower())


def get_token_level(token: Token) -> int | None:
    """Estimate a word's CEFR level, 1 to 6, from its frequency alone."""
    if not is_vocabulary(token):
        return None
    zipf = get_lemma_zipf(token.lemma)
    if "-" in token.lemma:  # A part need not be a lemma: "моему" in "по-моему" is not.
        zipf = min(
            max(get_lemma_zipf(part), get_form_zipf(part)) for part in token.lemma.split("-")
        )
    return 1 + sum(zipf < threshold for threshold in LEVEL_ZIPF_THRESHOLDS)


def get_form_zipf(word: str) -> float:
    """Return the Zipf frequency of the form `word`: 3 is once per million words, 6 per thousand."""
    return _convert_to_zipf(_load_frequencies().get(replace_yo(word.lower()), 0))


@lru_cache(WORD_CACHE_SIZE)
def get_lemma_zipf(lemma: str) -> float:
    """Return the Zipf frequency of all the forms of `lemma`, which wordfreq lists separately."""
    parses = get_morphological_parses(lemma)
    lemma_parse = next((parse for parse in parses if parse.normal_form == lemma), None)
    if lemma_parse:
        forms = {replace_yo(form.word) for form in lemma_parse.lexeme}
    else:
        forms = {replace_yo(lemma)}
    frequencies = {form: _load_frequencies().get(form, 0) for form in sorted(forms)}
    threshold = HOMONYM_CHECK_FRACTION * sum(frequencies.values())
    lemma_frequency = sum(
        frequency * _get_lemma_probability(form, lemma) if frequency > threshold else frequency
        for form, frequency in frequencies.items()
    )
    if not lemma_frequency and "-" in lemma:  # wordfreq has only the parts of a hyphenated word.
        return min(map(get_lemma_zipf, lemma.split("-")))
    return _convert_to_zipf(lemma_frequency)


def _get_lemma_probability(form: str, lemma: str) -> float:
    """Return the probability that `form` belongs to `lemma`: "стали" is rarely "сталь"."""
    return float(
        sum(parse.score for parse in get_morphological_parses(form) if parse.normal_form == lemma)
    )


def _convert_to_zipf(frequency: float) -> float:
    """Return log10 of the occurrences per billion words, with a minimum of MIN_ZIPF."""
    return max(MIN_ZIPF, log10(frequency) + 9) if frequency else MIN_ZIPF


@cache
def _load_frequencies() -> dict[str, float]:
    """Return wordfreq's frequencies, with each ё spelling merged into its е spelling."""
    frequencies = get_frequency_dict("ru", "large")
    merged_frequencies = dict(frequencies)
    for word in frequencies:
        if "ё" in word:
            merged_frequencies[replace_yo(word)] = merged_frequencies.get(
                replace_yo(word), 0
            ) + merged_frequencies.pop(word)
    return merged_frequencies
