"""Replaces letters that were typed in the wrong alphabet, such as a Latin "o" in "гoрoд"."""

import re

LATIN_HOMOGLYPHS = "aceopxyëABCEHKMOPTXË"
CYRILLIC_HOMOGLYPHS = "асеорхуёАВСЕНКМОРТХЁ"
TO_CYRILLIC = str.maketrans(LATIN_HOMOGLYPHS, CYRILLIC_HOMOGLYPHS)
TO_LATIN = str.maketrans(CYRILLIC_HOMOGLYPHS, LATIN_HOMOGLYPHS)
MIXED_LETTERS_PATTERN = re.compile("[a-zA-ZëË][а-яёА-ЯЁ]|[а-яёА-ЯЁ][a-zA-ZëË]")
WORD_PATTERN = re.compile("[a-zA-ZëËа-яёА-ЯЁ]+")
CYRILLIC_WORD_PATTERN = re.compile("[а-яёА-ЯЁ]+")
LATIN_WORD_PATTERN = re.compile("[a-zA-ZëË]+")
# A Roman numeral with a Russian ending or abbreviation, such as "XXв".
ROMAN_NUMERAL_PATTERN = re.compile("[IVXLC]{2,}[а-я]*")
# In a text with this many mixed words, a word of only homoglyphs, such as "c", is replaced too.
MIN_SYSTEMATIC_WORD_COUNT = 5


def replace_homoglyphs(text: str) -> str:
    """Return `text` with each word that mixes Latin and Cyrillic homoglyphs in one alphabet."""
    if not MIXED_LETTERS_PATTERN.search(text):
        return text
    words = WORD_PATTERN.findall(text)
    is_systematic = sum(map(_is_mixed, words)) >= MIN_SYSTEMATIC_WORD_COUNT
    is_cyrillic_text = sum(not _can_be_latin(word) for word in words) > sum(
        not _can_be_cyrillic(word) for word in words
    )

    def replace_word(match: re.Match[str]) -> str:
        word = match[0]
        if not (is_systematic or _is_mixed(word)) or ROMAN_NUMERAL_PATTERN.fullmatch(word):
            return word
        if _can_be_cyrillic(word) and (is_cyrillic_text or not _can_be_latin(word)):
            return word.translate(TO_CYRILLIC)
        return word.translate(TO_LATIN) if _can_be_latin(word) else word

    return WORD_PATTERN.sub(replace_word, text)


def _is_mixed(word: str) -> bool:
    return bool(MIXED_LETTERS_PATTERN.search(word))


def _can_be_cyrillic(word: str) -> bool:
    return bool(CYRILLIC_WORD_PATTERN.fullmatch(word.translate(TO_CYRILLIC)))


def _can_be_latin(word: str) -> bool:
    return bool(LATIN_WORD_PATTERN.fullmatch(word.translate(TO_LATIN)))
