"""Indexes a sentence's tokens, dependents and clauses for the pattern finders."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scoring.engine.core.document import ROOT, Sentence, memoize_on_instance
from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set

AUXILIARY_RELATIONS = frozenset({"aux", "aux:pass", "cop"})
SUBJECT_RELATIONS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl")
TENSE_BY_TAG = {"VBP": "present", "VBZ": "present", "VBD": "past", "MD": "modal"}
# Taggers confuse the past tense with the participle. After an auxiliary, both are participles.
PARTICIPLE_TAGS = frozenset({"VBN", "VBD"})
VERB_TAGS = frozenset({"VB", "VBG", *TENSE_BY_TAG, *PARTICIPLE_TAGS})
# After "be", these -ing forms are adjectives unless they have an object.
ADJECTIVAL_ING_FORMS = make_word_set(
    """
    alarming amazing amusing annoying appealing astonishing boring challenging charming confusing
    convincing demanding depressing disappointing disgusting disturbing embarrassing encouraging
    entertaining exciting exhausting fascinating frightening frustrating inspiring interesting
    lacking misleading missing outstanding overwhelming promising refreshing rewarding satisfying
    shocking striking stunning surprising tempting terrifying thrilling tiring willing
    """
)
CLAUSE_BOUNDARY_WORDS = make_word_set(
    """ " ' ( , - -- : ; – — and because but so that though yet """
)


class Clause(NamedTuple):
    """A verb group with its tense, aspect and voice."""

    head: int  # index of the main verb, or of the predicate in a copular clause
    verbs: tuple[int, ...]  # indices of the auxiliaries and the verb: "has been waiting"
    tense: str  # "present", "past", "modal", or "" if the clause is not finite
    modal: str = ""
    is_perfect: bool = False
    is_continuous: bool = False
    is_passive: bool = False


class SentenceSyntax:
    """A sentence's token attributes as parallel lists, and its clauses by head index."""

    def __init__(self, sentence: Sentence) -> None:
        tokens = sentence.tokens
        self.words = [token.text.lower() for token in tokens]
        self.lemmas = [token.lemma for token in tokens]
        self.tags = [token.tag for token in tokens]
        self.heads = [token.head for token in tokens]
        self.relations = [token.relation for token in tokens]
        self.children: list[list[int]] = [[] for _ in tokens]
        verb_indices_by_head: dict[int, list[int]] = {}
        for index, head_index in enumerate(self.heads):
            if head_index != ROOT:
                self.children[head_index].append(index)
            if self.tags[index] in VERB_TAGS:
                verb_indices_by_head.setdefault(self.get_clause_head(index), []).append(index)
        self.clauses = {
            head_index: self._build_clause(head_index, verb_indices)
            for head_index, verb_indices in verb_indices_by_head.items()
        }

    def get_word(self, index: int) -> str:
        """Return the lower-cased word at `index`, or "" if `index` is out of range."""
        return self.words[index] if 0 <= index < len(self.words) else ""

    def get_tag(self, index: int) -> str:
        """Return the Penn Treebank tag at `index`, or "" if `index` is out of range."""
        return self.tags[index] if 0 <= index < len(self.tags) else ""

    def get_clause_head(self, verb_index: int) -> int:
        """Return the head of the clause that contains the verb or auxiliary at `verb_index`."""
        head_index = self.heads[verb_index]
        is_auxiliary = self.relations[verb_index] in AUXILIARY_RELATIONS and head_index != ROOT
        return head_index if is_auxiliary else verb_index

    def is_clause_start(self, index: int) -> bool:
        """Return whether `index` starts the sentence, or follows punctuation or a conjunction."""
        return index == 0 or self.words[index - 1] in CLAUSE_BOUNDARY_WORDS

    def find_child(self, head_index: int, *relations: str) -> int | None:
        """Return the index of the first child of `head_index` with one of `relations`, or None."""
        for child_index in self.children[head_index]:
            if self.relations[child_index] in relations:
                return child_index
        return None

    def has_child(self, head_index: int, *relations: str) -> bool:
        return self.find_child(head_index, *relations) is not None

    def find_dependent_clause(self, head_index: int, *relations: str) -> Clause | None:
        """Return the first clause after `head_index` that depends on it by one of `relations`."""
        for child_index in self.children[head_index]:
            if (
                child_index > head_index
                and self.relations[child_index] in relations
                and child_index in self.clauses
            ):
                return self.clauses[child_index]
        return None

    def find_phrase_start(self, head_index: int) -> int:
        """Return the first token index of the phrase at `head_index`, ignoring punctuation."""
        while True:
            first_child_index = next(
                (
                    child_index
                    for child_index in self.children[head_index]
                    if self.relations[child_index] != "punct"
                ),
                head_index,
            )
            if first_child_index >= head_index:
                return head_index
            head_index = first_child_index

    def skip_adverbs(self, index: int) -> int:
        """Return the first index after `index` that is not an adverb such as "not" or "really"."""
        index += 1
        while self.get_tag(index) == "RB":
            index += 1
        return index

    def _build_clause(self, head_index: int, verb_indices: list[int]) -> Clause:
        tags, lemmas = self.tags, self.lemmas
        if len(verb_indices) > 1 and self._is_ing_adjective(verb_indices[-1]):
            verb_indices = verb_indices[:-1]
        tense = TENSE_BY_TAG.get(tags[verb_indices[0]], "")
        if self._is_contracted_had(verb_indices):
            tense, lemmas[verb_indices[0]] = "past", "have"
        modal = lemmas[verb_indices[0]] if tense == "modal" else ""
        is_perfect = is_continuous = is_passive = False
        for auxiliary_index, verb_index in pairwise(verb_indices):
            lemma = lemmas[auxiliary_index]
            if tags[verb_index] in PARTICIPLE_TAGS:
                is_perfect |= lemma == "have"
                is_passive |= lemma in ("be", "get")
            elif tags[verb_index] == "VBG":
                is_continuous |= lemma == "be" and self.relations[auxiliary_index] != "cop"
        return Clause(
            head_index, tuple(verb_indices), tense, modal, is_perfect, is_continuous, is_passive
        )

    def _is_ing_adjective(self, index: int) -> bool:
        """Return True for "a page was missing", and False for "I was missing you"."""
        return self.words[index] in ADJECTIVAL_ING_FORMS and not self.has_child(index, "obj")

    def _is_contracted_had(self, verb_indices: list[int]) -> bool:
        """Return whether the first verb is the "'d" of "she'd seen" or "you'd better go"."""
        first_index, *other_indices = verb_indices
        return self.words[first_index] == "'d" and (
            self.lemmas[first_index] == "have"
            or self.get_word(first_index + 1) == "better"
            or (bool(other_indices) and self.tags[other_indices[0]] in PARTICIPLE_TAGS)
        )


@memoize_on_instance
def get_syntax(sentence: Sentence) -> SentenceSyntax:
    return SentenceSyntax(sentence)


def make_match(key: str, token_indices: Iterable[int], label: str = "") -> Match:
    """Return a `Match` for pattern `key`, with `token_indices` sorted and deduplicated."""
    return Match(key, tuple(sorted(set(token_indices))), label)
