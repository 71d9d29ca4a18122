"""Finds the entry of a word as it is written in a text.

The parser's lemma is not used, because it reduces "species" to "specie". Its tag only chooses among
the readings that the lexicon allows.
"""

from typing import NamedTuple

from scoring.engine.languages.english.lexicon.entries import Entry, get_entries
from scoring.engine.languages.english.lexicon.inflection import SUFFIX_BY_TAG, list_base_forms
from scoring.engine.languages.english.spelling import make_lookup_key

# A plural with its own entry ("goods") is read as that entry, unless the singular is easier by this
# many levels ("arms").
MIN_SINGULAR_ADVANTAGE = 1.0


class Reading(NamedTuple):
    """An entry that a written word may belong to."""

    entry: Entry
    inflection: str  # the tag of the written form, or "" if it is the headword


def list_readings(word: str) -> list[Reading]:
    """Return the entries that have `word` as their headword, then those that inflect to it.

    A capitalized headword, such as "March", is left out for a lower-case `word` that has another.
    """
    key = make_lookup_key(word)
    readings = [Reading(entry, "") for entry in get_entries(key)]
    readings += (
        Reading(entry, base.tag)
        for base in list_base_forms(key)
        for entry in get_entries(base.spelling)
        if entry.pos == base.pos
    )
    if word.islower():
        return [reading for reading in readings if reading.entry.headword.islower()] or readings
    return readings


def find_reading(word: str, pos: str, tag: str) -> Reading | None:
    """Return the reading of `word` that best fits `pos` and `tag`, or None if it is unlisted."""
    readings = list_readings(word)
    same_pos_readings = [reading for reading in readings if reading.entry.pos == pos]
    if not same_pos_readings:
        return _select_despite_wrong_tag(readings)
    headword_reading = _find_inflection(same_pos_readings, "")
    inflected_reading = _find_inflection(same_pos_readings, tag) if tag in SUFFIX_BY_TAG else None
    if not (headword_reading and inflected_reading):
        return inflected_reading or _select_despite_wrong_tag(same_pos_readings, tag)
    advantage = headword_reading.entry.value - inflected_reading.entry.value
    if pos == "VERB" or advantage >= MIN_SINGULAR_ADVANTAGE:
        return inflected_reading
    return headword_reading


def _find_inflection(readings: list[Reading], inflection: str) -> Reading | None:
    """Return the easiest of `readings` with `inflection`: "bases" is "base" before "basis"."""
    matches = [reading for reading in readings if reading.inflection == inflection]
    if not inflection:
        return next(iter(matches), None)
    return min(matches, key=lambda reading: reading.entry.value, default=None)


def _select_despite_wrong_tag(readings: list[Reading], tag: str = "") -> Reading | None:
    """Return the headword reading, unless an inflected one is much easier ("found", "fell").

    A word with the infinitive `tag` is always its own headword: "to found a school".
    """
    headword_reading = _find_inflection(readings, "")
    easiest_reading = min(
        (reading for reading in readings if reading.inflection),
        key=lambda reading: reading.entry.value,
        default=None,
    )
    if not (headword_reading and easiest_reading) or tag == "VB":
        return headword_reading or easiest_reading
    is_verb_pair = headword_reading.entry.pos == easiest_reading.entry.pos == "VERB"
    if is_verb_pair and easiest_reading.entry.value < headword_reading.entry.value:
        return easiest_reading
    return headword_reading
