"""Normalizes the spelling of English words for lookup."""

import unicodedata


def remove_diacritics(word: str) -> str:
    if word.isascii():
        return word
    decomposed = unicodedata.normalize("NFD", word)
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def make_lookup_key(word: str) -> str:
    """Return `word` in lower case and without diacritics: "Café" gives "cafe"."""
    return remove_diacritics(word).lower()
