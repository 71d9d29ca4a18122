"""Matches the word sequences of the lexicon's phrases, with their inflections and slots.

A slot is a placeholder in a headword, such as "something" or "one's".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import VERB_TAGS, SentenceSyntax
from scoring.engine.languages.english.lexicon.entries import list_phrase_keys

OBJECT_SLOTS = ("someone", "something")
ADJECTIVE_SLOT = "<adjective>"
HYPHEN_TAG = "HYPH"
NOUN_TAGS = make_word_set("CD DT NN NNP NNPS NNS PRP PRP$")  # may end a noun phrase
NOUN_PHRASE_TAGS = NOUN_TAGS | {"JJ", "JJR", "JJS", "PDT", "POS"}
FIRST_TAGS_BY_SLOT = {
    ADJECTIVE_SLOT: frozenset({"JJ", "JJR", "JJS"}),
    "one's": frozenset({"PRP", "PRP$"}),
    "oneself": frozenset({"PRP"}),
    "someone": NOUN_PHRASE_TAGS,
    "someone's": NOUN_PHRASE_TAGS,
    "something": NOUN_PHRASE_TAGS,
}
MAX_NOUN_PHRASE_LENGTH = 4  # in tokens
MAX_OBJECT_LENGTH = 8  # in tokens, if the parse shows where the object ends
# Splits a phrase into tokens at the same boundaries as the parsers, and omits hyphens.
TOKEN_PATTERN = re.compile(r"<\w+>|(?:some)?one's|\w+(?=n't)|n't|'\w+|\w+|[,']")


class Candidate(NamedTuple):
    """A sequence of tokens that spells a phrase."""

    key: str  # the phrase's lookup key
    tokens: tuple[int, ...]  # without those that fill an object slot or an adjective slot
    inflected_tokens: tuple[int, ...]  # those that match by their lemma
    inner_object: int | None  # the last token that fills an object slot


class TrieNode:
    """The phrases that share a prefix. A node builds its children when it is first visited."""

    def __init__(self, suffixes: list[tuple[list[str], str]]) -> None:
        """`suffixes` holds the remaining tokens and slots of each phrase, with its key."""
        self.keys: list[str] = []  # of the phrases that end at this node
        self.suffixes_by_edge: dict[str, list[tuple[list[str], str]]] = {}
        for edges, key in suffixes:
            if edges:
                self.suffixes_by_edge.setdefault(edges[0], []).append((edges[1:], key))
            else:
                self.keys.append(key)
        self.slots = [slot for slot in FIRST_TAGS_BY_SLOT if slot in self.suffixes_by_edge]
        self._children: dict[str, TrieNode] = {}

    def get_child(self, edge: str) -> TrieNode:
        if edge not in self._children:
            self._children[edge] = TrieNode(self.suffixes_by_edge[edge])
        return self._children[edge]


# A trie node, the next token's index, and the fields of a `Candidate` after `key`.
type PartialMatch = tuple[TrieNode, int, tuple[int, ...], tuple[int, ...], int | None]


def iter_candidates(syntax: SentenceSyntax) -> Iterator[Candidate]:
    """Yield each phrase that the tokens of `syntax` spell. Candidates may overlap."""
    words, lemmas, tags = syntax.words, syntax.lemmas, syntax.tags
    stack = _list_initial_matches(syntax)
    while stack:
        node, index, tokens, inflected, inner_object = stack.pop()
        for key in node.keys:
            yield Candidate(key, tokens, inflected, inner_object)
        if index == len(words):
            continue
        word, tag, edges = words[index], tags[index], node.suffixes_by_edge
        if word in edges and word not in FIRST_TAGS_BY_SLOT:
            stack.append(
                (node.get_child(word), index + 1, (*tokens, index), inflected, inner_object)
            )
        elif tag == "NNS" and lemmas[index] in edges:
            child = node.get_child(lemmas[index])
            stack.append((child, index + 1, (*tokens, index), (*inflected, index), inner_object))
        elif tag == HYPHEN_TAG and syntax.get_word(index + 1) in edges:  # "state-of-the-art"
            stack.append((node, index + 1, (*tokens, index), inflected, inner_object))
        for slot in node.slots:
            if tag not in FIRST_TAGS_BY_SLOT[slot]:
                continue
            child = node.get_child(slot)
            for end in _list_slot_ends(syntax, slot, index):
                if slot in OBJECT_SLOTS:
                    stack.append((child, end + 1, tokens, inflected, end))
                else:  # A possessor's own words, as in "the king's", stay outside the phrase.
                    extended = tokens if slot == ADJECTIVE_SLOT else (*tokens, end)
                    stack.append((child, end + 1, extended, inflected, inner_object))


def _list_initial_matches(syntax: SentenceSyntax) -> list[PartialMatch]:
    """Return a match for each token that begins a phrase, as it is or as a verb's lemma."""
    first_words, words, lemmas = _load_keys_by_first_word(), syntax.words, syntax.lemmas
    matches: list[PartialMatch] = [
        (_build_trie(word), index + 1, (index,), (), None)
        for index, word in enumerate(words)
        if word in first_words
    ]
    matches += [
        (_build_trie(lemmas[index]), index + 1, (index,), (index,), None)
        for index, tag in enumerate(syntax.tags)
        if tag in VERB_TAGS and lemmas[index] != words[index] and lemmas[index] in first_words
    ]
    return matches


@cache
def _load_keys_by_first_word() -> dict[str, list[str]]:
    keys_by_word = defaultdict(list)
    for key in list_phrase_keys():
        word = key.partition(" ")[0]
        keys_by_word[word if word.isalpha() else TOKEN_PATTERN.findall(word)[0]].append(key)
    return keys_by_word


@cache
def _build_trie(first_word: str) -> TrieNode:
    """Return the trie of what follows `first_word` in its phrases."""
    suffixes = []
    for key in _load_keys_by_first_word()[first_word]:
        edges = TOKEN_PATTERN.findall(key)[1:]
        if edges[-1] in OBJECT_SLOTS:
            edges.pop()
        suffixes.append((edges, key))
        if edges[0] in OBJECT_SLOTS:  # "turn down the offer", "was turned down"
            suffixes.append((edges[1:], key))
    return TrieNode(suffixes)


def _list_slot_ends(syntax: SentenceSyntax, slot: str, index: int) -> list[int]:
    """Return the last index of each token sequence that begins at `index` and can fill `slot`."""
    if slot in OBJECT_SLOTS:
        return _list_noun_phrase_ends(syntax, index) + _list_long_object_ends(syntax, index - 1)
    if slot == ADJECTIVE_SLOT:
        return [index]
    if slot == "oneself":
        return [index] if syntax.words[index].endswith(("self", "selves")) else []
    # Taggers often fail to tag "her" as possessive, as in "do her best".
    last_indices = [index] if syntax.tags[index] == "PRP$" or syntax.words[index] == "her" else []
    if slot == "someone's" and "POS" in syntax.tags:
        last_indices += [
            end + 1
            for end in _list_noun_phrase_ends(syntax, index)
            if syntax.get_tag(end + 1) == "POS"
        ]
    return last_indices


def _list_noun_phrase_ends(syntax: SentenceSyntax, start_index: int) -> list[int]:
    """Return the last index of each short noun phrase that begins at `start_index`."""
    last_indices = []
    for index, tag in enumerate(
        syntax.tags[start_index : start_index + MAX_NOUN_PHRASE_LENGTH], start_index
    ):
        if tag in NOUN_TAGS:
            last_indices.append(index)
        elif tag not in NOUN_PHRASE_TAGS:
            break
    return last_indices


def _list_long_object_ends(syntax: SentenceSyntax, verb_index: int) -> list[int]:
    """Return the index before each particle that the parse attaches after a long object."""
    return [
        index - 1
        for index in syntax.children[verb_index]
        if syntax.relations[index] in ("advmod", "compound:prt")
        and MAX_NOUN_PHRASE_LENGTH < index - verb_index - 1 <= MAX_OBJECT_LENGTH
        and syntax.tags[index - 1] in NOUN_TAGS
        and syntax.has_child(verb_index, "obj")
    ]
