"""Checks that the checksum and the Russian lexicon, which share no code, fold the same letters."""

from annotation.ingestion.text.normalization import UNSTRESSED_LETTERS, compute_checksum
from scoring.engine.languages.russian.lexicon import (
    CYRILLIC_BY_HOMOGLYPH,
    STRESS_MARKS,
    remove_stress_marks,
    replace_yo,
)


def normalize_with_lexicon(word):
    return replace_yo(remove_stress_marks(word))


def test_checksum_ignores_every_mark_that_lexicon_removes():
    for character in [*CYRILLIC_BY_HOMOGLYPH, *map(chr, STRESS_MARKS), "ё", "Ё"]:
        for word in (f"м{character}", f"{character}м", f"m{character}"):
            assert compute_checksum(word) == compute_checksum(normalize_with_lexicon(word)), word


def test_lexicon_folds_every_checksum_letter_except_capital_y_acute():
    """Folding Ý in the lexicon would change feature values, so it needs a new feature version."""
    differing_letters = [
        letter
        for letter, base in UNSTRESSED_LETTERS.items()
        if normalize_with_lexicon(f"м{letter}") != f"м{base}"
    ]
    assert differing_letters == ["Ý"]
