"""Decides which capitalized tokens are names.

The tagger alone misses names in greetings and signatures, and takes a heading's words for names.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from scoring.engine.core.document import Document, Sentence, Token
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.lexicon.entries import get_entries
from scoring.engine.languages.english.lexicon.lookup import list_readings
from scoring.engine.languages.english.word_frequency import WORD_CACHE_SIZE

# A capital letter after one of these is no evidence of a name.
OPENING_PUNCTUATION = frozenset({'"', "'", "(", "[", ":", "--", ".", "!", "?", "..."})
GREETINGS = make_word_set("cheers dear from hello hey hi love regards thanks yours")
# Title case leaves shorter words, such as "of" and "with", in lower case.
MIN_HEADING_CAPITAL_LENGTH = 5
MAX_SIGNATURE_WORD_COUNT = 3
# The listed words that are also names, such as "Bush" and "Grace", are seldom longer.
MAX_AMBIGUOUS_NAME_LENGTH = 7
WORD_ENDINGS = ("ing", "ed", "ly", "ion", "ions", "ity", "ism", "ment", "ness", "ous")


class Capitals(NamedTuple):
    """The indices of a sentence's capitalized tokens, other than headwords such as "Monday"."""

    names: set[int]  # where only a name would have a capital letter
    ambiguous: list[int]  # at the start of a sentence or a quotation, or in a heading
    is_heading: bool


def find_name_indices(document: Document) -> list[set[int]]:
    """Return the token indices of the names in each sentence of `document`."""
    sentences = document.sentences
    sentence_capitals = list(map(_classify_capitals, sentences, (None, *sentences), strict=False))
    name_counts = Counter(
        sentence.tokens[index].text.lower()
        for sentence, capitals in zip(sentences, sentence_capitals, strict=True)
        for index in capitals.names
    )
    token_counts = Counter([token.text for token in document.tokens])
    for sentence, capitals in zip(sentences, sentence_capitals, strict=True):
        # From right to left, because the first word of "Grand Canyon" depends on the second.
        for index in reversed(capitals.ambiguous):
            token = sentence.tokens[index]
            word = token.text.lower()
            name_excess = name_counts[word] - token_counts[word]
            begins_name = token.pos == "PROPN" and index + 1 in capitals.names
            if (begins_name and not capitals.is_heading) or _is_probable_name(
                token, name_excess, capitals.is_heading
            ):
                capitals.names.add(index)
    return [capitals.names for capitals in sentence_capitals]


def _classify_capitals(sentence: Sentence, previous_sentence: Sentence | None) -> Capitals:
    tokens = sentence.tokens
    indices = [index for index, token in enumerate(tokens) if token.text[0].isupper()]
    if previous_sentence and _is_signature(sentence, previous_sentence):
        return Capitals(set(indices), [], is_heading=False)
    capitals = Capitals(set(), [], _is_heading(sentence))
    for index in indices:
        token = tokens[index]
        begins_name = token.pos == "PROPN" and token.relation == "compound" and index + 1 in indices
        is_word = _has_capitalized_headword(token.text) and not begins_name  # "Pacific Ocean"
        if is_word or token.text.lower() in GREETINGS:
            continue
        is_initial = index == 0 or tokens[index - 1].text in OPENING_PUNCTUATION
        is_emphasis = token.text.isupper() and token.pos != "PROPN"
        if capitals.is_heading or is_initial or is_emphasis:
            capitals.ambiguous.append(index)
        else:
            capitals.names.add(index)
    return capitals


def _is_heading(sentence: Sentence) -> bool:
    """Return whether `sentence` is in upper case, or is an unpunctuated line in title case."""
    if sentence.tokens[-1].text in (".", ",", '"'):
        return sentence.text.isupper()
    return sentence.words[0].text.lower() not in GREETINGS and not any(
        token.text.islower()
        and (len(token.text) >= MIN_HEADING_CAPITAL_LENGTH or token.pos in ("VERB", "AUX", "PRON"))
        for token in sentence.tokens
    )


def _is_signature(sentence: Sentence, previous_sentence: Sentence) -> bool:
    """Return whether `sentence` is a few capitalized words after a line like "Best wishes,"."""
    return (
        previous_sentence.tokens[-1].text == ","
        and len(sentence.words) <= MAX_SIGNATURE_WORD_COUNT
        and sentence.tokens[-1].text not in ("!", "?", ",")
        and all(word.text.istitle() or word.text == "and" for word in sentence.words)
    )


def _is_probable_name(token: Token, name_excess: int, is_in_heading: bool) -> bool:
    """Return whether `token`, whose capital letter is no evidence, is a name.

    `name_excess` is how much more often the text has this word as a name than in lower case.
    """
    if name_excess < 0:
        return False
    if not _is_listed(token.text):
        return name_excess > 0 or token.pos == "PROPN" or not token.text.endswith(WORD_ENDINGS)
    if name_excess > 0:
        return token.pos in ("PROPN", "NOUN", "ADJ")
    return token.pos == "PROPN" and not is_in_heading and _may_be_name(token.text)


def _may_be_name(word: str) -> bool:
    """Return whether `word` is a short headword, other than an interjection such as "Sorry"."""
    entries = get_entries(word) if len(word) <= MAX_AMBIGUOUS_NAME_LENGTH else ()
    return bool(entries) and all(entry.pos != "INTJ" for entry in entries)


@lru_cache(WORD_CACHE_SIZE)
def _has_capitalized_headword(word: str) -> bool:
    return any(word.startswith(reading.entry.headword) for reading in list_readings(word))


@lru_cache(WORD_CACHE_SIZE)
def _is_listed(word: str) -> bool:
    return bool(list_readings(word))
