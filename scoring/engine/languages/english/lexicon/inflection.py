"""Inflects English words, and finds the base forms that an inflected word may have.

An inflection is named by its Penn Treebank tag. inflections.tsv lists the forms that the rules here
do not give.
"""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from scoring.engine.languages.english.lexicon import tables

SUFFIX_BY_TAG = {
    "NNS": "s",
    "VBZ": "s",
    "VBD": "ed",
    "VBN": "ed",
    "VBG": "ing",
    "JJR": "er",
    "JJS": "est",
    "RBR": "er",
    "RBS": "est",
}
POS_BY_TAG_PREFIX = {"NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
DEGREE_ADVERB_BY_SUFFIX = {"er": "more", "est": "most"}

# One syllable with a short vowel (stop, quit), or a final l in British spelling (travel).
DOUBLING_PATTERN = re.compile(r"^(?:qu|[^aeiou])*[aeiou][bdgklmnprtvz]$|[^aeiou][aeiou]l$")
# One syllable, or two with a final y: the words that take -er and -est.
SHORT_WORD_PATTERN = re.compile(r"[^aeiouy -]*[aeiouy][aeiou]*[^aeiouy -]*(?:e|e?y|ow)?")
# Each pair is an ending of an inflected form, and the ending of its base form.
BASE_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("men", "man"),
    ("ying", "ie"),
    *((suffix, ending) for suffix in ("ed", "ing", "er", "est") for ending in ("e", "")),
    *((f"i{suffix}", "y") for suffix in ("ed", "er", "est")),
)
DOUBLED_ENDING_PATTERN = re.compile(r"(.)\1(?:ed|ing|er|est)$")


class BaseForm(NamedTuple):
    spelling: str
    tag: str  # the inflection that turns `spelling` into the word

    @property
    def pos(self) -> str:
        return POS_BY_TAG_PREFIX[self.tag[:2]]


def inflect_phrase(phrase: str, tag: str) -> str:
    """Return the word or phrase `phrase` in the form `tag`, or unchanged if `tag` is empty."""
    if tag not in SUFFIX_BY_TAG:
        return phrase
    adverb = DEGREE_ADVERB_BY_SUFFIX.get(SUFFIX_BY_TAG[tag])
    if adverb and not _takes_degree_suffix(phrase, tag):
        return f"{adverb} {phrase}"
    words = phrase.split()
    head_index = get_noun_head_index(words) if tag == "NNS" else 0
    words[head_index] = list_inflected_forms(words[head_index], tag)[0]
    return " ".join(words)


def get_noun_head_index(words: list[str]) -> int:
    """Return the index of the word that takes the plural ending in the noun phrase `words`."""
    return words.index("of") - 1 if "of" in words[1:] else -1


def list_inflected_forms(word: str, tag: str) -> list[str]:
    """Return the spellings of `word` in the form `tag`, the usual one first."""
    return _load_irregular_forms().get((word, tag)) or _list_regular_forms(word, SUFFIX_BY_TAG[tag])


def list_base_forms(word: str) -> list[BaseForm]:
    """Return each spelling that inflects to the lower-case `word`. It need not be a real word."""
    stems = [
        word.removesuffix(ending) + base_ending
        for ending, base_ending in BASE_ENDINGS
        if word.endswith(ending) and len(word) > len(ending)
    ]
    if doubled_ending := DOUBLED_ENDING_PATTERN.search(word):
        stems.insert(0, word[: doubled_ending.start() + 1])
    regular_forms = [
        BaseForm(stem, tag)
        for stem in stems
        for tag, suffix in SUFFIX_BY_TAG.items()
        if word.endswith((suffix, "men")) and word in list_inflected_forms(stem, tag)
    ]
    return _load_irregular_bases().get(word, []) + regular_forms


def _takes_degree_suffix(phrase: str, tag: str) -> bool:
    """Return whether the comparative or superlative `tag` of `phrase` is a single word."""
    if (phrase, tag) in _load_irregular_forms():
        return True
    is_derived_adverb = tag.startswith("RB") and phrase.endswith("ly") and phrase != "early"
    return bool(SHORT_WORD_PATTERN.fullmatch(phrase)) and not is_derived_adverb


def _list_regular_forms(word: str, suffix: str) -> list[str]:
    if word.endswith("y") and not word.endswith(("ay", "ey", "oy", "uy")) and suffix != "ing":
        return [word[:-1] + ("ies" if suffix == "s" else f"i{suffix}")]
    if suffix == "s":
        if word.endswith(("s", "x", "z", "sh", "ch")):
            return [word + "es"]
        if word.endswith("man"):
            return [word + "s", word[:-2] + "en"]
        return [word + "s", word + "es"] if word.endswith("o") else [word + "s"]
    if word.endswith("e"):
        if suffix != "ing":
            return [word[:-1] + suffix]
        if word.endswith("ie"):
            return [word[:-2] + "ying"]
        return [word + suffix if word.endswith(("ee", "oe", "ye")) else word[:-1] + suffix]
    if DOUBLING_PATTERN.search(word):
        american_forms = [word + suffix] if word.endswith("l") and len(word) > 3 else []
        return [word + word[-1] + suffix, *american_forms]
    return [word + suffix]


@cache
def _load_irregular_forms() -> dict[tuple[str, str], list[str]]:
    rows = tables.read_rows(tables.DATA_DIRECTORY / tables.INFLECTIONS_FILE)
    return {(word, tag): forms.split(tables.LIST_SEPARATOR) for word, tag, forms in rows}


@cache
def _load_irregular_bases() -> dict[str, list[BaseForm]]:
    bases_by_form = defaultdict(list)
    for (word, tag), forms in _load_irregular_forms().items():
        for form in forms:
            bases_by_form[form].append(BaseForm(word, tag))
    return bases_by_form
