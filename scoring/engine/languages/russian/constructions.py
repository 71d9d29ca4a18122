"""Finds Russian constructions in a dependency tree, for the features and the report's patterns."""

from collections.abc import Iterator

from scoring.engine.core.document import ROOT, Sentence, Token

# A participle with one of these dependents heads a construction, and is not a bare attribute.
COMPLEMENT_RELATIONS = frozenset(
    {"obj", "iobj", "obl", "nmod", "advmod", "xcomp", "ccomp", "advcl"}
)
CLAUSE_RELATIONS = frozenset({"ccomp", "csubj", "advcl", "acl"})
CLAUSE_INDICATOR_RELATIONS = frozenset({"nsubj", "mark", "cop", "aux"})


def has_morphology(token: Token, *features: str) -> bool:
    """Return whether `token` has all of `features`, such as "Case=Gen"."""
    return token.morphology.issuperset(features)


def is_full_participle(token: Token) -> bool:
    return has_morphology(token, "VerbForm=Part") and not has_morphology(token, "Variant=Short")


class DependencyTree:
    """A sentence's dependency tree without punctuation. A word is identified by its token index."""

    def __init__(self, sentence: Sentence) -> None:
        self.tokens = sentence.tokens
        self.word_indices = [
            index for index, token in enumerate(self.tokens) if token.pos != "PUNCT"
        ]
        self.relations = [token.relation.partition(":")[0] for token in self.tokens]
        self.children: dict[int, list[int]] = {index: [] for index in (ROOT, *self.word_indices)}
        for index in self.word_indices:
            self.children[self.tokens[index].head].append(index)

    def find_dependents(self, index: int, relations: frozenset[str]) -> list[int]:
        """Return the children of the word at `index` that have one of `relations`."""
        return [child for child in self.children[index] if self.relations[child] in relations]

    def iter_depth_levels(self, root_index: int) -> Iterator[list[int]]:
        """Yield the descendants of `root_index` breadth-first, one list per depth."""
        level = self.children[root_index]
        while level:
            yield level
            level = [child for index in level for child in self.children[index]]

    def get_subtree(self, root_index: int) -> tuple[int, ...]:
        """Return `root_index` and the indices of all its descendants, in ascending order."""
        return tuple(
            sorted(
                [
                    root_index,
                    *(index for level in self.iter_depth_levels(root_index) for index in level),
                ]
            )
        )

    def find_participial_constructions(self) -> list[int]:
        """Return the full participles that have a complement: "читающий книгу"."""
        return [
            index
            for index in self.word_indices
            if is_full_participle(self.tokens[index])
            and self.find_dependents(index, COMPLEMENT_RELATIONS)
        ]

    def find_adverbial_participles(self) -> list[int]:
        return [
            index
            for index in self.word_indices
            if has_morphology(self.tokens[index], "VerbForm=Conv")
        ]

    def find_subordinate_clauses(self) -> list[int]:
        """Return the heads of subordinate clauses, excluding bare infinitives and participles."""
        return [
            index
            for index in self.word_indices
            if self.relations[index] in CLAUSE_RELATIONS
            and (
                has_morphology(self.tokens[index], "VerbForm=Fin")
                or self.find_dependents(index, CLAUSE_INDICATOR_RELATIONS)
            )
        ]

    def find_coordinating_chains(self) -> list[list[int]]:
        """Return each chain's conjuncts, whether attached to the first or to one another."""
        chain_by_index: dict[int, list[int]] = {}
        chains = []
        for level in self.iter_depth_levels(ROOT):
            for index in level:
                if self.relations[index] == "conj":
                    chain_by_index[index] = chain_by_index[self.tokens[index].head]
                else:
                    chain_by_index[index] = []
                    chains.append(chain_by_index[index])
                chain_by_index[index].append(index)
        return sorted(sorted(chain) for chain in chains if len(chain) > 1)

    def find_genitive_chains(self) -> list[tuple[int, int, int]]:
        """Return each noun with two nested genitive attributes: "решение задач школы"."""
        chains = []
        for index in self.word_indices:
            head_index = self.tokens[index].head
            if self._is_genitive_attribute(index) and self._is_genitive_attribute(head_index):
                chains.append((self.tokens[head_index].head, head_index, index))
        return chains

    def _is_genitive_attribute(self, index: int) -> bool:
        token = self.tokens[index]
        return (
            self.relations[index] == "nmod"
            and token.pos == "NOUN"
            and has_morphology(token, "Case=Gen")
            and not self.find_dependents(index, frozenset({"case"}))
        )
