"""Tests for restoring the ligatures that the OneStopEnglish corpus lost."""

import pytest

from annotation.ingestion.text.ligatures import read_entries, restore_ligatures
from scoring.engine.languages.english.lexicon.lookup import list_readings

# Names, and rare words that the lexicon omits.
# fmt: off
UNLISTED_WORDS = {
    "blackfish", "bloomfield", "bushfire", "cornflakes", "desertification", "florid",
    "horrifically", "knopfler", "leftfield", "lucasfilm", "netflix", "refillable", "reflectivity",
}
# fmt: on


@pytest.mark.parametrize(
    ("damaged", "expected"),
    [
        ("The rst lm’s dif cult for one in ve.", "The first film’s difficult for one in five."),
        ("Offi cials bene t from the fi rst oor.", "Officials benefit from the first floor."),
        ("It is “ t” for way- nding.", "It is “fit” for way-finding."),
        ("The battery goes at in a forest re.", "The battery goes flat in a forest fire."),
    ],
)
def test_restore_ligatures_repairs_damaged_words(damaged, expected):
    assert restore_ligatures(damaged) == expected


def test_restore_ligatures_keeps_real_words():
    text = (
        "We’ve led our 2nd t’ai chi class at a red 4ft x 5ft nest; don’t re-enter the wi-fi at six."
    )
    assert restore_ligatures(text) == text


def test_each_repair_is_in_the_lexicon():
    words = {word for entry in read_entries() for word in "".join(entry).split()}
    assert {word for word in words if not list_readings(word)} <= UNLISTED_WORDS


def test_no_word_of_the_lexicon_is_repaired_without_context():
    remainders = [
        suffix for prefix, _, suffix in read_entries() if not prefix and " " not in suffix
    ]
    assert not list(filter(list_readings, remainders))
