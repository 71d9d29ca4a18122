"""The words and phrases of a sentence, and the interface to a language's definitions."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

# The CEFR value from which a word is above each level. A value rounds to the nearest level.
MIN_VALUE_ABOVE_LEVEL = {"A1": 1.5, "A2": 2.5, "B1": 3.5, "B2": 4.5}


class VocabularyItem(NamedTuple):
    """One word or phrase in a sentence. Names and numbers are not items."""

    tokens: tuple[int, ...]  # token indices in the sentence, ascending
    headword: str
    pos: str  # Universal Dependencies part of speech
    value: float  # CEFR, where A1 is 1
    inflection: str = ""  # the Penn Treebank tag of an inflected English form, such as VBD
    pattern_key: str = ""  # for a phrase, the key of its Pattern, such as "idiom"


class Sense(NamedTuple):
    """One meaning of a headword."""

    value: float  # CEFR, where A1 is 1
    definition: str
    substitutes: tuple[str, ...]  # uninflected, best first
    example: str  # may be empty if the entry has one sense


class Dictionary(Hashable, Protocol):
    """The definitions of one language's headwords."""

    def get_senses(self, headword: str, pos: str) -> Sequence[Sense]:
        """Return the senses of `headword` as `pos`, most frequent first. There may be none."""

    def get_spelling(self, headword: str, surface_form: str) -> str:
        """Return `headword`, or the variant of it that `surface_form` is an inflection of."""

    def list_variants(self, headword: str) -> Sequence[str]:
        """Return the other spellings of `headword`, in lower case."""

    def list_phrases(self) -> list[str]:
        """Return every multi-word headword and every variant of one, in lower case."""

    def list_substitutes(self, sense: Sense, pos: str, inflection: str) -> list[str]:
        """Return the substitutes that are easier than `sense`, in the form `inflection`."""
