"""Reconciles a tagger's output with the dictionary, and finds the lemma.

The tagger uses context but not the suffix of an out-of-vocabulary word; the dictionary uses the
suffix but no context. The tagger's output therefore selects among the dictionary's parses.
"""

from functools import lru_cache
from typing import NamedTuple

from pymorphy3.analyzer import Parse

from scoring.engine.languages.russian.lexicon import (
    WORD_CACHE_SIZE,
    get_morphological_parses,
    replace_yo,
)

# The possible Universal Dependencies tags of each OpenCorpora word class, most common first.
POS_BY_CLASS = {
    "NOUN": ("NOUN", "PROPN"),
    "ADJF": ("ADJ", "DET", "PRON", "NUM"),
    "ADJS": ("ADJ",),
    "COMP": ("ADV", "ADJ", "NUM"),
    "VERB": ("VERB", "AUX"),
    "INFN": ("VERB", "AUX"),
    "PRTF": ("VERB", "AUX"),
    "PRTS": ("VERB",),
    "GRND": ("VERB", "AUX"),
    "NUMR": ("NUM",),
    "ADVB": ("ADV", "NUM", "SCONJ", "PART"),
    "NPRO": ("PRON", "DET"),
    "PRED": ("ADV", "VERB"),
    "PREP": ("ADP",),
    "CONJ": ("CCONJ", "SCONJ", "ADV", "PART"),
    "PRCL": ("PART", "AUX", "ADV"),
    "INTJ": ("INTJ",),
}
UNIVERSAL_FEATURES = {
    **dict.fromkeys(["nomn", "voct"], "Case=Nom"),
    **dict.fromkeys(["gent", "gen2"], "Case=Gen"),
    **dict.fromkeys(["accs", "acc2"], "Case=Acc"),
    **dict.fromkeys(["loct", "loc2"], "Case=Loc"),
    **dict.fromkeys(["PRTF", "PRTS"], "VerbForm=Part"),
    "datv": "Case=Dat",
    "ablt": "Case=Ins",
    "sing": "Number=Sing",
    "plur": "Number=Plur",
    "masc": "Gender=Masc",
    "femn": "Gender=Fem",
    "neut": "Gender=Neut",
    "VERB": "VerbForm=Fin",
    "INFN": "VerbForm=Inf",
    "GRND": "VerbForm=Conv",
    "perf": "Aspect=Perf",
    "impf": "Aspect=Imp",
    "past": "Tense=Past",
    "pres": "Tense=Pres",
    "futr": "Tense=Fut",
    "impr": "Mood=Imp",
    "pssv": "Voice=Pass",
    "COMP": "Degree=Cmp",
    "Supr": "Degree=Sup",
}
SHORT_FORM_CLASSES = frozenset({"ADJS", "PRTS"})
PROPER_NOUN_GRAMMEMES = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
# Excludes very rare parses, such as "из" and "и" as nouns (one occurrence in thousands).
MIN_RELATIVE_PARSE_SCORE = 0.01
MAX_ABBREVIATION_LENGTH = 3  # "г", "см" and "руб" are not vocabulary


class MorphologicalAnalysis(NamedTuple):
    lemma: str
    pos: str
    morphology: frozenset[str]


@lru_cache(WORD_CACHE_SIZE)
def analyse_token(
    text: str, pos: str, morphology: frozenset[str], *, is_first_word: bool
) -> MorphologicalAnalysis:
    """Return the lemma and the corrected tags of `text`, given the tagger's `pos` and `morphology`.

    `is_first_word` is true at a sentence's start, where a capital does not indicate a proper noun.
    """
    candidates = [parse for parse in get_morphological_parses(text) if parse.tag.POS]
    if not candidates:
        return MorphologicalAnalysis(
            replace_yo(text.lower()), _infer_pos_from_characters(text), frozenset()
        )
    if len(text) == 1 and text.isupper() and pos == "PROPN":  # An initial, not "а" or "в".
        return MorphologicalAnalysis(replace_yo(text), pos, frozenset())
    parse = max(
        (
            candidate
            for candidate in candidates
            if candidate.score >= MIN_RELATIVE_PARSE_SCORE * candidates[0].score
        ),
        key=lambda candidate: (
            pos in _get_pos_tags(candidate),
            len(_get_universal_features(candidate) & morphology),
        ),
    )
    if text[0].isupper() and _is_proper_noun(parse, pos, is_first_word=is_first_word):
        return MorphologicalAnalysis(
            parse.normal_form.title(), "PROPN", _get_universal_features(parse)
        )
    if "Abbr" in parse.tag and len(text) <= MAX_ABBREVIATION_LENGTH:
        return MorphologicalAnalysis(replace_yo(text.lower()), "X", frozenset())
    if pos == "PROPN" or pos not in _get_pos_tags(parse):
        pos = "DET" if {"ADJF", "Apro"} in parse.tag else _get_pos_tags(parse)[0]
    return MorphologicalAnalysis(parse.normal_form, pos, _get_universal_features(parse))


def _is_proper_noun(parse: Parse, pos: str, *, is_first_word: bool) -> bool:
    if not PROPER_NOUN_GRAMMEMES.isdisjoint(parse.tag.grammemes):
        return True
    if is_first_word:
        return pos == "PROPN" and not parse.is_known
    return not parse.is_known or (pos == "PROPN" and "NOUN" in parse.tag)


def _infer_pos_from_characters(text: str) -> str:
    if not any(map(str.isalnum, text)):
        return "PUNCT"
    return "NUM" if text[0].isdigit() else "X"


def _get_pos_tags(parse: Parse) -> tuple[str, ...]:
    return POS_BY_CLASS[parse.tag.POS]


def _get_universal_features(parse: Parse) -> frozenset[str]:
    grammemes = parse.tag.grammemes
    features = {UNIVERSAL_FEATURES[name] for name in grammemes & UNIVERSAL_FEATURES.keys()}
    return frozenset(features | {"Variant=Short"} if grammemes & SHORT_FORM_CLASSES else features)
