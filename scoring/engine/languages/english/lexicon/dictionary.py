"""The `Dictionary` for English."""

from collections.abc import Sequence
from math import inf

from scoring.engine.core.vocabulary import Sense
from scoring.engine.languages.english.lexicon.entries import (
    get_entries,
    get_entry,
    list_phrase_keys,
    load_variants,
)
from scoring.engine.languages.english.lexicon.inflection import (
    get_noun_head_index,
    inflect_phrase,
    list_base_forms,
)
from scoring.engine.languages.english.lexicon.lookup import find_reading, list_readings
from scoring.engine.languages.english.spelling import make_lookup_key


class EnglishDictionary:
    def get_senses(self, headword: str, pos: str) -> Sequence[Sense]:
        entry = get_entry(headword, pos)
        return entry.senses if entry else ()

    def get_spelling(self, headword: str, surface_form: str) -> str:
        if not (variants := self.list_variants(headword)):
            return headword
        words = make_lookup_key(surface_form).split()
        base_forms = {*words, *(base.spelling for word in words for base in list_base_forms(word))}
        return min(
            (headword, *variants),
            key=lambda spelling: len(set(make_lookup_key(spelling).split()) - base_forms),
        )

    def list_variants(self, headword: str) -> Sequence[str]:
        return load_variants().get(headword, ())

    def list_phrases(self) -> list[str]:
        return list_phrase_keys()

    def list_substitutes(self, sense: Sense, pos: str, inflection: str) -> list[str]:
        return [
            _inflect_substitute(substitute, pos, inflection)
            for substitute in sense.substitutes
            if compute_substitute_value(substitute, pos) < sense.value
        ]


def compute_substitute_value(substitute: str, pos: str) -> float:
    """Return the CEFR value of `substitute` as a phrase, or else of its hardest word.

    The value is infinite if a word is not in the lexicon.
    """
    if " " in substitute and (entries := get_entries(substitute)):
        return entries[0].value
    words = [substitute] if get_entries(substitute) else substitute.replace("-", " ").split()
    readings = [find_reading(word, pos if len(words) == 1 else "", "") for word in words]
    return max(reading.entry.value if reading else inf for reading in readings)


def _inflect_substitute(substitute: str, pos: str, inflection: str) -> str:
    """Return `substitute` in the form `inflection`, or unchanged if it is not a base form."""
    words = substitute.split()
    if pos == "VERB":  # "caused by" and "would like" do not begin with an infinitive
        is_base_form = any(entry.pos in ("NOUN", "VERB") for entry in get_entries(words[0]))
    elif pos == "NOUN":
        is_base_form = not _is_plural(words[get_noun_head_index(words)])
    else:
        is_base_form = True
    return inflect_phrase(substitute, inflection) if is_base_form else substitute


def _is_plural(noun: str) -> bool:
    """Return whether `noun` is a plural, such as "children", or has no singular ("clothes")."""
    if noun.endswith("s") and not noun.endswith(("ss", "us", "is", "as")):
        return True
    return any(
        reading.inflection == "NNS" and reading.entry.headword != noun
        for reading in list_readings(noun)
    )
