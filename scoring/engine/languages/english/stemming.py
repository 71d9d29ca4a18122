"""Stems English words for keyword search."""

import Stemmer

from scoring.engine.languages.english.spelling import remove_diacritics


def get_search_stem(word: str) -> str:
    """Return the stem of `word`, without diacritics."""
    # A Stemmer is not thread-safe and is cheap to construct, so each call creates one.
    return str(Stemmer.Stemmer("english", 0).stemWord(remove_diacritics(word)))
