"""Finds the multi-word entries of the school's word lists in a sequence of words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from annotation.library.word_keys import POSSESSIVE_KEY, make_word_key

POSSESSIVE_DETERMINERS = frozenset({"her", "his", "its", "my", "our", "their", "your"})
KEY_CACHE_SIZE = 4096


class PhraseMatch(NamedTuple):
    start_index: int
    end_index: int  # exclusive
    key: str


@dataclass(frozen=True)
class PhraseMatcher:
    """Matches words, each given as its spellings, such as its lemma and its surface form."""

    phrase_keys: frozenset[str]  # results of `make_word_key`

    def is_phrase_word(self, *spellings: str) -> bool:
        """Return whether a word with `spellings` can be part of a match."""
        keys = _make_alternative_keys(spellings)
        return any(self._phrase_words.issuperset(key.split()) for key in keys)

    def get_first_words(self, *spellings: str) -> set[str]:
        """Return the first word of each key of `spellings`: "well" for "well-known"."""
        return {key.partition(" ")[0] for key in _make_alternative_keys(spellings)}

    def get_next_words(self, *spellings: str) -> set[str]:
        """Return the words that follow a word with `spellings` in one of `phrase_keys`."""
        last_words = (key.rpartition(" ")[2] for key in _make_alternative_keys(spellings))
        return set().union(*(self._next_words.get(word, ()) for word in last_words))

    def find_phrases(self, words: Sequence[tuple[str, ...]]) -> Iterator[PhraseMatch]:
        """Yield the leftmost longest matches of `phrase_keys` in `words`, without overlaps."""
        word_keys = [_make_alternative_keys(spellings) for spellings in words]
        start_index = 0
        while start_index < len(word_keys):
            if match := self._find_longest_phrase(word_keys, start_index):
                yield match
            start_index = match.end_index if match else start_index + 1

    def _find_longest_phrase(
        self, word_keys: Sequence[frozenset[str]], start_index: int
    ) -> PhraseMatch | None:
        match = None
        prefixes = {""}
        for index in range(start_index, len(word_keys)):
            candidates = {prefix + key for prefix in prefixes for key in word_keys[index]}
            if matched_keys := candidates & self.phrase_keys:
                match = PhraseMatch(start_index, index + 1, min(matched_keys))
            if not (prefixes := {f"{key} " for key in candidates} & self._phrase_prefixes):
                break
        return match

    @cached_property
    def _phrase_words(self) -> frozenset[str]:
        return frozenset(word for key in self.phrase_keys for word in key.split())

    @cached_property
    def _next_words(self) -> dict[str, set[str]]:
        next_words = defaultdict(set)
        for key in self.phrase_keys:
            for word, next_word in pairwise(key.split()):
                next_words[word].add(next_word)
        return next_words

    @cached_property
    def _phrase_prefixes(self) -> frozenset[str]:
        """Each prefix of a phrase key that ends with a space."""
        return frozenset(
            key[: index + 1]
            for key in self.phrase_keys
            for index, character in enumerate(key)
            if character == " "
        )


@lru_cache(KEY_CACHE_SIZE)
def _make_alternative_keys(spellings: tuple[str, ...]) -> frozenset[str]:
    keys = frozenset(map(make_word_key, spellings))
    return keys | {POSSESSIVE_KEY} if keys & POSSESSIVE_DETERMINERS else keys
