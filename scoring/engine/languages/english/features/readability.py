"""Features for the classic readability formulas and their input counts.

A word is familiar if it is on the Dale–Chall list of easy words.
"""

import re
from array import array
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import compress
from math import sqrt
from typing import NamedTuple

import numpy as np

from scoring.engine.core.document import Document
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.languages.english.features.token_table import get_token_table
from scoring.engine.languages.english.syllables import count_syllables
from scoring.engine.languages.english.word_frequency import WORD_CACHE_SIZE, is_familiar

_make_feature = partial(Feature, family=FeatureFamily.READABILITY)
_make_count_feature = partial(_make_feature, depends_on_length=True)

FORMULAS = (
    _make_feature("flesch", "Flesch reading ease"),
    _make_feature("flesch_kincaid", "Flesch–Kincaid grade"),
    _make_feature("fog", "Gunning FOG"),
    _make_feature("ari", "Automated Readability Index"),
    _make_feature("smog", "SMOG grade"),
    _make_feature("coleman_liau", "Coleman–Liau index"),
    _make_feature("lix", "LIX"),
    _make_feature("dale_chall", "Dale–Chall score"),
)
FEATURES = (
    *FORMULAS,
    _make_feature("words_per_sentence", "Words per sentence"),
    _make_feature("syllables_per_word", "Syllables per word"),
    _make_feature("letters_per_word", "Letters per word"),
    _make_feature("complex_word_share", "Share of complex words"),
    _make_feature("polysyllable_share", "Share of words with three or more syllables"),
    _make_feature("long_word_share", "Share of words with seven or more letters"),
    _make_feature("unfamiliar_word_share", "Share of words outside the Dale–Chall list"),
    _make_count_feature("words", "Number of words"),
    _make_count_feature("sentences", "Number of sentences"),
    _make_count_feature("syllables", "Number of syllables"),
    _make_count_feature("letters", "Number of letters"),
    _make_count_feature("complex_words", "Number of complex words"),
)

# Suffixes that form a syllable, which the Gunning FOG index excludes from a word's syllable count.
SYLLABIC_SUFFIX_PATTERN = re.compile(r"(?:ing|[td]ed|(?:[cgsxz]|[cs]h)es)$")
MIN_COMPOUND_PART_LENGTH = 4
# Limits the split points that are tried in a long word.
MAX_COMPOUND_LENGTH = 30


class WordCounts(NamedTuple):
    """The formulas' input counts: for one word, summed over a document, or averaged per word."""

    syllables: float
    letters: float
    complex_words: float
    polysyllabic_words: float
    long_words: float
    unfamiliar_words: float


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`."""
    word_count = len(document.words)
    sentence_count = len(document.sentences)
    counts = np.frombuffer(b"".join(_iter_packed_word_counts(document)), np.intc)
    totals = WordCounts(*counts.reshape(word_count, len(WordCounts._fields)).sum(axis=0).tolist())

    sentence_length = compute_ratio(word_count, sentence_count)
    per_word = WordCounts(*(compute_ratio(count, word_count) for count in totals))
    return {
        "flesch": 206.835 - 1.015 * sentence_length - 84.6 * per_word.syllables,
        "flesch_kincaid": 0.39 * sentence_length + 11.8 * per_word.syllables - 15.59,
        "fog": 0.4 * (sentence_length + 100 * per_word.complex_words),
        "ari": 4.71 * per_word.letters + 0.5 * sentence_length - 21.43,
        "smog": 1.043 * sqrt(30 * compute_ratio(totals.polysyllabic_words, sentence_count))
        + 3.1291,
        "coleman_liau": 5.88 * per_word.letters
        - 29.6 * compute_ratio(sentence_count, word_count)
        - 15.8,
        "lix": sentence_length + 100 * per_word.long_words,
        "dale_chall": _compute_dale_chall_score(sentence_length, per_word.unfamiliar_words),
        "words_per_sentence": sentence_length,
        "syllables_per_word": per_word.syllables,
        "letters_per_word": per_word.letters,
        "complex_word_share": per_word.complex_words,
        "polysyllable_share": per_word.polysyllabic_words,
        "long_word_share": per_word.long_words,
        "unfamiliar_word_share": per_word.unfamiliar_words,
        "words": word_count,
        "sentences": sentence_count,
        "syllables": totals.syllables,
        "letters": totals.letters,
        "complex_words": totals.complex_words,
    }


def _compute_dale_chall_score(sentence_length: float, unfamiliar_share: float) -> float:
    adjustment = 3.6365 if unfamiliar_share > 0.05 else 0
    return 15.79 * unfamiliar_share + 0.0496 * sentence_length + adjustment


def _iter_packed_word_counts(document: Document) -> Iterator[bytes]:
    """Return an iterator over the packed `WordCounts` of each word in `document`."""
    unfamiliar_tokens = set(
        compress(document.tokens, get_token_table(document)["is_unfamiliar"].tolist())
    )
    # A word is familiar if all of its tokens are familiar.
    familiar_flags = [unfamiliar_tokens.isdisjoint(word.tokens) for word in document.words]
    return map(_pack_word_counts, document.lowercase_words, familiar_flags, strict=True)


@lru_cache(WORD_CACHE_SIZE)
def _pack_word_counts(word: str, is_familiar_word: bool) -> bytes:
    """Return the `WordCounts` of `word`, packed as C ints."""
    syllable_count = count_syllables(word)
    letter_count = sum(map(str.isalnum, word))
    stem_syllable_count = syllable_count - bool(SYLLABIC_SUFFIX_PATTERN.search(word))
    counts = WordCounts(
        syllables=syllable_count,
        letters=letter_count,
        # The English readability paper defines a complex word as one with three or more syllables,
        # excluding its suffix, that is not a proper noun, a familiar word or a compound.
        complex_words=stem_syllable_count >= 3 and not is_familiar_word and not _is_compound(word),
        polysyllabic_words=syllable_count >= 3,
        long_words=letter_count >= 7,
        unfamiliar_words=not is_familiar_word,
    )
    return array("i", map(int, counts)).tobytes()


def _is_compound(word: str) -> bool:
    """Return whether `word` is hyphenated or is a concatenation of two familiar words."""
    split_indices = range(
        MIN_COMPOUND_PART_LENGTH, min(len(word), MAX_COMPOUND_LENGTH) - MIN_COMPOUND_PART_LENGTH + 1
    )
    return "-" in word or any(
        is_familiar(word[:index]) and is_familiar(word[index:], word[index:].removesuffix("s"))
        for index in split_indices
    )
