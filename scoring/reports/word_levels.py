"""Resolves a word's level for the school: its correction, its word list entry or the lexicon's."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from annotation.library.phrase_matching import PhraseMatcher
from annotation.library.word_keys import make_word_key
from annotation.library.word_lists import SchoolVocabulary, get_school_vocabulary
from annotation.partitions import PARTITIONS, Partition
from annotation.scales import CEFR
from scoring.engine.core.vocabulary import Dictionary
from scoring.engine.languages import load_language
from scoring.engine.spans import WordForm

MAX_CEFR_VALUE = CEFR.levels[-1].value


class WordDifficulty(NamedTuple):
    value: float  # on the partition's axis
    is_override: bool  # from a word list or a correction


@dataclass(frozen=True)
class WordLevels:
    """The difficulties of words and phrases in `partition`. An instance serves one request."""

    partition: Partition

    @cached_property
    def has_estimates(self) -> bool:
        """Whether every word has a difficulty. A CEFR value cannot be converted to a grade."""
        return self.partition.scale.axis == CEFR.axis

    @property
    def phrase_matcher(self) -> PhraseMatcher:
        """A matcher for the school's phrases that are not in the lexicon."""
        return _build_phrase_matcher(self.school_vocabulary.phrase_keys, self._dictionary)

    def get_spelling(self, form: WordForm) -> str:
        """Return the headword of `form` as the text spells it: "color" for "colors"."""
        if self._dictionary is None:
            return form.headword
        return self._dictionary.get_spelling(form.headword, form.surface_form)

    def get_difficulty(self, form: WordForm) -> WordDifficulty | None:
        """Return the difficulty of `form`, or None if it is unlisted on a scale of grades."""
        vocabulary = self.school_vocabulary
        if vocabulary.difficulties:
            variants = self._dictionary.list_variants(form.headword) if self._dictionary else ()
            spellings = form.headword, self.get_spelling(form), form.surface_form, *variants
            if override := vocabulary.get_difficulty(*spellings):
                return WordDifficulty(override, True)
        if self.has_estimates:
            return WordDifficulty(min(form.level, MAX_CEFR_VALUE), False)
        return None

    def get_level_name(self, difficulty: WordDifficulty) -> str:
        """Return the level of an override on the school's scale, or else the CEFR level."""
        scale = self.partition.scale if difficulty.is_override else CEFR
        return scale.get_level(difficulty.value).name

    @cached_property
    def school_vocabulary(self) -> SchoolVocabulary:
        return get_school_vocabulary(self.partition)

    @cached_property
    def _dictionary(self) -> Dictionary | None:
        return load_language(self.partition.language.code).dictionary


@lru_cache(len(PARTITIONS))
def _build_phrase_matcher(keys: frozenset[str], dictionary: Dictionary | None) -> PhraseMatcher:
    # The analysis has already found the lexicon's phrases, and has rejected their literal uses.
    return PhraseMatcher(keys - _load_phrase_keys(dictionary) if keys and dictionary else keys)


@cache
def _load_phrase_keys(dictionary: Dictionary) -> frozenset[str]:
    return frozenset(map(make_word_key, dictionary.list_phrases()))
