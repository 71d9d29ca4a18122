"""Turns each orthographic word into vocabulary items: one, or one per part of a compound."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple

from scoring.engine.core.document import Sentence, Token
from scoring.engine.core.vocabulary import VocabularyItem
from scoring.engine.languages.english.lexicon.entries import get_entries, get_entry
from scoring.engine.languages.english.lexicon.estimation import (
    DERIVATION_PENALTY,
    MAX_VALUE,
    PREFIXES,
    estimate_value,
)
from scoring.engine.languages.english.lexicon.inflection import list_base_forms
from scoring.engine.languages.english.lexicon.lookup import Reading, find_reading
from scoring.engine.languages.english.spelling import make_lookup_key
from scoring.engine.languages.english.word_frequency import (
    MAX_WORD_LENGTH,
    WORD_CACHE_SIZE,
    get_zipf_frequency,
)

NON_VOCABULARY_POS = frozenset({"NUM", "PUNCT", "SYM"})
# Shorter ones are abbreviations, or parts of foreign names, such as "de" and "al".
UNLISTED_WORD_PATTERN = re.compile(r"[a-z]{3,}")
PARTICIPLE_TAGS = ("VBN", "VBG")
# UD tags possessive determiners as PRON, and verb particles as ADP.
LEXICON_POS_BY_TAG = {"PRP$": "DET", "RP": "ADV"}
MIN_FREQUENT_POS_ADVANTAGE = 1.0  # in levels


class WordDescription(NamedTuple):
    """The fields of a `VocabularyItem` after `tokens`."""

    headword: str
    pos: str
    value: float
    inflection: str


def find_words(sentence: Sentence, excluded_indices: Container[int]) -> Iterator[VocabularyItem]:
    """Yield the words of `sentence` in order, except those at `excluded_indices`."""
    tokens = sentence.tokens
    index = -1
    for word in sentence.words:
        index = _find_token_index(tokens, word.tokens[0], index)
        if len(word.tokens) > 1:
            indices = tuple(range(index, index + len(word.tokens)))
            yield from _split_word(word.text, tokens, indices, excluded_indices)
        elif index not in excluded_indices and (description := _describe_token(tokens[index])):
            yield VocabularyItem((index,), *description)


def _find_token_index(tokens: tuple[Token, ...], token: Token, start_index: int) -> int:
    index = max(start_index, 0)
    while tokens[index] is not token:
        index += 1
    return index


def _split_word(
    text: str, tokens: tuple[Token, ...], indices: tuple[int, ...], excluded_indices: Container[int]
) -> Iterator[VocabularyItem]:
    """Yield the items of a word with several tokens, such as "didn't" or "well-known"."""
    if len(indices) > 2 and tokens[indices[-1]].tag == "POS":
        text, indices = text.removesuffix(tokens[indices[-1]].text), indices[:-1]
    first_token, last_token = tokens[indices[0]], tokens[indices[-1]]
    if not any(index in excluded_indices for index in indices):
        if "-" in text:
            description = _describe_hyphenated_word(text, last_token)
        elif last_token.tag == "POS":
            description = None
        elif text.isalpha() and get_entries(text):  # "gonna", "cannot"
            description = _describe_token(first_token._replace(text=text))
        else:  # a contraction, whose first token may be "ca" or "wo"
            word = first_token.lemma if last_token.text.lower() == "n't" else first_token.text
            description = _describe_token(first_token._replace(text=word))
        if description:
            yield VocabularyItem(indices, *description)
            return
    for index in indices:
        if index not in excluded_indices and (description := _describe_token(tokens[index])):
            yield VocabularyItem((index,), *description)


def _describe_hyphenated_word(text: str, last_token: Token) -> WordDescription | None:
    """Describe `text` as one word, or return None if its parts are separate words."""
    for spelling in (text, text.replace("-", ""), text.replace("-", " ")):
        if reading := find_reading(spelling, last_token.pos, last_token.tag):
            return _describe_reading(reading)
    prefix, _, stem = text.lower().partition("-")
    is_derivative = prefix in PREFIXES and stem.isalpha()
    if not (is_derivative and (description := _describe_token(last_token))):
        return None
    return description._replace(
        headword=f"{prefix}-{description.headword}",
        value=min(round(description.value + DERIVATION_PENALTY, 1), MAX_VALUE),
    )


def _describe_token(token: Token) -> WordDescription | None:
    return _describe_word(token.text, token.lemma, _get_lexicon_pos(token), token.tag)


def _get_lexicon_pos(token: Token) -> str:
    """Return the part of speech under which the lexicon lists `token`."""
    if token.relation == "amod" and token.tag in PARTICIPLE_TAGS:
        return "ADJ"
    if token.relation == "cop":
        return "VERB"
    is_capitalized_noun = token.tag.startswith("NN") and token.text.istitle()
    if is_capitalized_noun and token.relation == "root" and _is_interjection(token.text):
        return "INTJ"  # "Thanks for your email."
    return LEXICON_POS_BY_TAG.get(token.tag, token.pos)


def _is_interjection(word: str) -> bool:
    """Return whether the easiest entry of `word` is an interjection."""
    entries = get_entries(word)
    return bool(entries) and min(entries, key=lambda entry: entry.value).pos == "INTJ"


@lru_cache(WORD_CACHE_SIZE)
def _describe_word(text: str, lemma: str, pos: str, tag: str) -> WordDescription | None:
    """Describe a token that is not a name. Return None for a number, a symbol or an address."""
    if pos in NON_VOCABULARY_POS or len(text) > MAX_WORD_LENGTH:
        return None
    if pos == "PROPN":
        pos, tag = _infer_capitalized_pos(text), "NNS" if tag == "NNPS" else "NN"
    if reading := find_reading(text, "VERB" if pos == "AUX" and tag != "MD" else pos, tag):
        description = _describe_reading(reading)
        return description._replace(pos=pos) if pos == "AUX" else description
    if tag == "NNS" and (pronoun := get_entry(lemma.lower(), "PRON")):  # "others", "ones"
        return _describe_reading(Reading(pronoun, ""))
    is_acronym = text[1:] != text[1:].lower()
    if is_acronym or not UNLISTED_WORD_PATTERN.fullmatch(make_lookup_key(text)):
        return None
    word = text.lower()
    bases = [base.spelling for base in list_base_forms(make_lookup_key(word)) if base.tag == tag]
    # Only frequency tells "crowdfund" from "crowdfunde". A plural needs no such evidence.
    base = max(bases, key=lambda base: (get_zipf_frequency(base), base == lemma), default="")
    if base and (tag == "NNS" or get_zipf_frequency(base)):
        return WordDescription(base, pos, estimate_value(word), tag)
    return WordDescription(word, pos, estimate_value(word), "")


def _infer_capitalized_pos(text: str) -> str:
    """Return the part of speech of `text`, which is tagged as a proper noun but is not a name.

    It is NOUN, unless the word's most frequent part of speech is much easier: "Dear", "GO AWAY".
    """
    entries = get_entries(text)
    noun = next((entry for entry in entries if entry.pos == "NOUN"), None)
    if noun and noun.value - entries[0].value >= MIN_FREQUENT_POS_ADVANTAGE:
        return entries[0].pos
    return "NOUN"


def _describe_reading(reading: Reading) -> WordDescription:
    entry = reading.entry
    return WordDescription(entry.headword, entry.pos, entry.value, reading.inflection)
