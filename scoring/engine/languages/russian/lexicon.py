"""Looks up Russian words in the OpenCorpora dictionary.

It uses little enough memory to be imported by the web process.
"""

import re
from functools import cache, lru_cache

from pymorphy3 import MorphAnalyzer
from pymorphy3.analyzer import Parse

WORD_CACHE_SIZE = 100_000
RUSSIAN_WORD_PATTERN = re.compile(r"[а-яё][а-яё-]{0,44}", re.IGNORECASE)

# Unicode has single characters for е and и with a grave accent.
STRESS_MARKS = str.maketrans("ѐѝЀЍ", "еиЕИ", "\u0300\u0301\xad")
# Keyboards have no stressed Cyrillic vowels, so people type Latin homoglyphs instead.
CYRILLIC_BY_HOMOGLYPH = dict(zip("áéóýÁÉÓ", "аеоуАЕО", strict=True))
HOMOGLYPH_PATTERN = re.compile("(?<=[А-яЁё])[áéóýÁÉÓ]|[áéóýÁÉÓ](?=[А-яЁё])")


@lru_cache(WORD_CACHE_SIZE)
def get_search_stem(word: str) -> str:
    """Return one base form for all the inflected forms of a lower-cased word, with ё as е."""
    # Lemmatize twice: a lemma may itself parse as a form of another word, and the lemma and its
    # inflections must have the same search form.
    return _get_most_probable_lemma(_get_most_probable_lemma(remove_stress_marks(word)))


def remove_stress_marks(text: str) -> str:
    """Remove stress marks and soft hyphens."""
    return HOMOGLYPH_PATTERN.sub(
        lambda match: CYRILLIC_BY_HOMOGLYPH[match[0]], text.translate(STRESS_MARKS)
    )


def replace_yo(text: str) -> str:
    return text.replace("ё", "е").replace("Ё", "Е")


def get_morphological_parses(word: str) -> list[Parse]:
    """Return the parses of `word`, most probable first, or [] if it is not a Cyrillic word."""
    return (
        _load_morph_analyzer().parse(replace_yo(word))
        if RUSSIAN_WORD_PATTERN.fullmatch(word)
        else []
    )


def _get_most_probable_lemma(word: str) -> str:
    # Break ties against the imperative: "пошли" is more often "went" than "send!".
    best_parse = max(
        get_morphological_parses(word),
        key=lambda parse: (parse.score, "impr" not in parse.tag),
        default=None,
    )
    return replace_yo(best_parse.normal_form if best_parse else word)


@cache
def _load_morph_analyzer() -> MorphAnalyzer:
    return MorphAnalyzer()
