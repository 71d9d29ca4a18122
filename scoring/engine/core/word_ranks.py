"""Looks up a word's rank in a frequency list."""

import hashlib
from collections.abc import Iterable
from functools import cached_property

from wordfreq import iter_wordlist


class WordRanks:
    def __init__(
        self, words_by_frequency: Iterable[str] | None = None, language: str = "en"
    ) -> None:
        """Rank `words_by_frequency` (most frequent first), or wordfreq's list for `language`."""
        self._language = language
        self._custom_words = None if words_by_frequency is None else list(words_by_frequency)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the custom word list, or "" for the default list."""
        if self._custom_words is None:
            return ""
        return hashlib.sha256("\n".join(self._custom_words).encode()).hexdigest()[:12]

    def get_rank(self, *forms: str) -> int | None:
        """Return the lowest 1-based rank among `forms`, or None if none is in the list."""
        return min(filter(None, (self._ranks.get(form.lower()) for form in forms)), default=None)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        words = iter_wordlist(self._language) if self._custom_words is None else self._custom_words
        ranks: dict[str, int] = {}
        for word in words:
            if word.isalpha():
                # `lower` copies the string, which would take 20 MB for wordfreq's list.
                ranks.setdefault(word if word.islower() else word.lower(), len(ranks) + 1)
        return ranks
