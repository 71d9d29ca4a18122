"""Normalizes a headword or phrase to the key under which school word levels are looked up."""

import re
import unicodedata

# The key of every possessive placeholder, as in "make up one's mind".
POSSESSIVE_KEY = "one's"
OBJECT_PLACEHOLDERS = frozenset({"sb", "smb", "sth", "smth", "somebody", "someone", "something"})
POSSESSIVE_PLACEHOLDERS = frozenset({"sb's", "smb's", "somebody's", "someone's"})
CITATION_PREFIXES = frozenset({"a", "an", "the", "to"})
# Removing the first or the last word of these would produce the key of a different entry.
FIXED_EXPRESSIONS = frozenset(
    {
        *("a bit", "a few", "a level", "a little", "a lot", "a while", "a couple", "a must"),
        *("the end", "the other", "the rest", "the same", "the least", "the most"),
        *("to boot", "to date", "or something", "quite something"),
    }
)
NOTE_PATTERN = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A combining mark, except the breve of "й", which is a separate letter.
DIACRITIC_PATTERN = re.compile(r"(?!(?<=и)\u0306)[\u0300-\u036f]")
SEPARATOR_PATTERN = re.compile(r"[\s/‐‑–…,!?*-]+|\.{2,}")


def make_word_key(text: str) -> str:
    """Return the lookup key of `text`, which is a word list entry or a word from a text.

    The key has no case, diacritics ("ё" equals "е"), hyphens, bracketed notes, object placeholders
    ("look after sb") or citation prefix ("to abandon", "a castle"). It is "" if nothing remains.
    """
    text = text.casefold()
    if text.isascii() and text.isalpha():
        return text
    text = DIACRITIC_PATTERN.sub("", unicodedata.normalize("NFD", text.replace("’", "'")))
    text = NOTE_PATTERN.sub(" ", unicodedata.normalize("NFC", text)).strip()
    words = SEPARATOR_PATTERN.sub(" ", text).split()
    if len(words) < 2 or " ".join(words) in FIXED_EXPRESSIONS:
        return " ".join(words)
    # The separator must be a space: "to-do" has no citation prefix.
    if text.partition(" ")[0] in CITATION_PREFIXES:
        words = words[1:]
    # An initial placeholder is preserved, or else "something else" would have the key of "else".
    words[1:] = [word for word in words[1:] if word.rstrip(".") not in OBJECT_PLACEHOLDERS]
    return " ".join(POSSESSIVE_KEY if word in POSSESSIVE_PLACEHOLDERS else word for word in words)
