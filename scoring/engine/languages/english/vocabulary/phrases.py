"""Finds the lexicon's phrases in a sentence, preferring the longest."""

from collections.abc import Set

from scoring.engine.core.document import Sentence
from scoring.engine.core.vocabulary import VocabularyItem
from scoring.engine.languages.english.grammar.clauses import SentenceSyntax, get_syntax
from scoring.engine.languages.english.lexicon.entries import Entry, get_entries
from scoring.engine.languages.english.lexicon.inflection import SUFFIX_BY_TAG
from scoring.engine.languages.english.vocabulary.phrase_constraints import meets_constraints
from scoring.engine.languages.english.vocabulary.phrase_syntax import (
    get_inflectable_index,
    is_phrase_use,
)
from scoring.engine.languages.english.vocabulary.phrase_trie import Candidate, iter_candidates


def find_phrases(sentence: Sentence, name_indices: Set[int]) -> list[VocabularyItem]:
    """Return the phrases of `sentence` that overlap neither a name nor a longer phrase.

    A phrase with a capitalised headword, such as "Middle Ages", may overlap a name.
    """
    syntax = get_syntax(sentence)
    matches = [
        (candidate, entry)
        for candidate in iter_candidates(syntax)
        for entry in get_entries(candidate.key)
        if (name_indices.isdisjoint(candidate.tokens) or not entry.headword.islower())
        and is_phrase_use(syntax, candidate, entry)
        and meets_constraints(syntax, candidate, entry)
    ]
    matches.sort(key=_get_precedence)
    phrases = []
    used_indices: set[int] = set()
    for candidate, entry in matches:
        if used_indices.isdisjoint(candidate.tokens):
            used_indices.update(candidate.tokens)
            phrases.append(_build_item(syntax, candidate, entry))
    return phrases


def _get_precedence(match: tuple[Candidate, Entry]) -> tuple[int, bool, int, bool]:
    """Return a sort key that puts the longest match first, and breaks ties."""
    candidate, entry = match
    return (
        -len(candidate.tokens),
        entry.kind == "phrasal-verb",  # "out of shape" precedes "get out of"
        candidate.tokens[0],
        "something" in candidate.key,  # "turn out" precedes "turn something out"
    )


def _build_item(syntax: SentenceSyntax, candidate: Candidate, entry: Entry) -> VocabularyItem:
    inflectable_index = get_inflectable_index(candidate, entry)
    tag = "" if inflectable_index is None else syntax.tags[inflectable_index]
    inflection = tag if tag in SUFFIX_BY_TAG else ""
    return VocabularyItem(
        candidate.tokens, entry.headword, entry.pos, entry.value, inflection, entry.kind
    )
