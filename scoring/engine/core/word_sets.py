"""Builds constant sets of words from compact literals."""


def make_word_set(words: str) -> frozenset[str]:
    """Return the set of the whitespace-separated `words`."""
    return frozenset(words.split())
