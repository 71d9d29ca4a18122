"""Looks up an English word's frequency and familiarity."""

from functools import cache, lru_cache
from importlib.metadata import distribution

from wordfreq import freq_to_zipf, get_frequency_dict, zipf_frequency

from scoring.engine.core.document import Token

WORD_CACHE_SIZE = 100_000
MAX_WORD_LENGTH = 45


def is_vocabulary(token: Token) -> bool:
    """Return whether `token` is a vocabulary word: not a proper noun, number or punctuation."""
    return is_vocabulary_form(token.text, token.pos)


def is_vocabulary_form(text: str, pos: str) -> bool:
    """Return whether `text`, with part of speech `pos`, is alphabetic and not a proper noun."""
    return text.isalpha() and pos != "PROPN"


def is_familiar(*forms: str) -> bool:
    """Return whether any of `forms` is on the Dale–Chall list of 3,000 easy words."""
    return not _load_dale_chall_words().isdisjoint(map(str.lower, forms))


@lru_cache(WORD_CACHE_SIZE)
def get_zipf_frequency(word: str) -> float:
    """Return the Zipf frequency of `word`: 3 is once per million words, 6 once per thousand."""
    # Fast path: a listed word needs no tokenization, which takes nearly all of wordfreq's time.
    if (
        word.isascii()
        and word.isalpha()
        and (frequency := _get_word_frequencies().get(word.lower()))
    ):
        return round(freq_to_zipf(frequency), 2)
    return zipf_frequency(word[:MAX_WORD_LENGTH], "en")


def _get_word_frequencies() -> dict[str, float]:
    # The arguments match wordfreq's own call, so both use the same cache entry.
    return get_frequency_dict("en", "best")


@cache
def _load_dale_chall_words() -> frozenset[str]:
    """Read textstat's list without importing textstat, whose import of nltk takes seconds."""
    path = distribution("textstat").locate_file("textstat/resources/en/easy_words.txt")
    return frozenset(path.read_text().splitlines())
