"""Reduces words to the stems that full-text search indexes."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from scoring.engine.languages import load_language

WORD_PATTERN = re.compile(r"[^\W_]+(?:['’\u0300\u0301]+[^\W_]+)*")
MAX_WORD_LENGTH = 40
STEM_CACHE_SIZE = 100_000


def extract_stems(text: str, language_code: str) -> list[str]:
    return list(map(_build_stemmer(language_code), WORD_PATTERN.findall(text)))


def iter_stem_spans(text: str, language_code: str) -> Iterator[tuple[str, int, int]]:
    """Yield the stem, start offset and end offset of each word in `text`."""
    get_stem = _build_stemmer(language_code)
    return ((get_stem(match[0]), *match.span()) for match in WORD_PATTERN.finditer(text))


@cache
def _build_stemmer(language_code: str) -> Callable[[str], str]:
    """Return a cached function from a word to its stem, which is alphanumeric and never empty."""
    get_search_stem = load_language(language_code).get_search_stem

    @lru_cache(STEM_CACHE_SIZE)
    def get_stem(word: str) -> str:
        normalized_word = re.sub("[’ʼ]", "'", word[:MAX_WORD_LENGTH].lower())
        return "".join(filter(str.isalnum, get_search_stem(normalized_word))) or "0"

    return get_stem
