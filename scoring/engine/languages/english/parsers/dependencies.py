"""Operations on dependency trees with ClearNLP labels, as output by spaCy's English model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scoring.engine.core.document import ROOT

SUBJECT_LABELS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
AUXILIARY_LABELS = frozenset({"aux", "auxpass"})
FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})


@dataclass(slots=True, eq=False)
class DependencyNode:
    """A token with its dependency label and its dependents."""

    index: int
    word: str  # in lower case
    tag: str
    label: str
    children: list[DependencyNode] = field(default_factory=list)

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    def find_child(self, *labels: str) -> DependencyNode | None:
        for child in self.children:
            if child.label in labels:
                return child
        return None


def build_dependency_nodes(
    words: Sequence[str], tags: Sequence[str], labels: Sequence[str], heads: Sequence[int]
) -> list[DependencyNode]:
    """Return one node per token, ordered so that each head precedes its dependents."""
    nodes = list(map(DependencyNode, range(len(heads)), words, tags, labels, strict=True))
    ordered_nodes: list[DependencyNode] = []
    for node, head in zip(nodes, heads, strict=True):
        if head == ROOT:
            ordered_nodes.append(node)
        else:
            nodes[head].children.append(node)
    for node in ordered_nodes:  # Breadth-first: children are appended during iteration.
        ordered_nodes += node.children
    return ordered_nodes


def list_in_preorder(heads: Sequence[int]) -> list[int]:
    """Return the token indices in depth-first preorder, in which each subtree is contiguous."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for index, head in enumerate(heads):
        children[head].append(index)  # ROOT is -1, so it indexes the extra last list.
    order = []
    stack = children[ROOT]
    while stack:
        index = stack.pop()
        order.append(index)
        stack += children[index]
    return order


def merge_roots(heads: Sequence[int]) -> list[int]:
    """Return a copy of `heads` with a single root.

    The candidates are the tokens whose head is themselves or is outside the sentence. The one with
    the most dependents becomes the root, and the others are attached to it.
    """
    root_candidates = [
        index for index, head in enumerate(heads) if head == index or not 0 <= head < len(heads)
    ]
    root = max(root_candidates, key=heads.count)
    merged_heads = list(heads)
    for index in root_candidates:
        merged_heads[index] = ROOT if index == root else root
    return merged_heads


def projectivize_heads(heads: Sequence[int]) -> list[int]:
    """Return a copy of `heads` with non-projective arcs lifted until each subtree is contiguous."""
    lifted_heads = list(heads)
    while crossing_indices := _find_crossing_arcs(lifted_heads):
        for index in crossing_indices:
            if lifted_heads[lifted_heads[index]] != ROOT:
                lifted_heads[index] = lifted_heads[lifted_heads[index]]
    return lifted_heads


def _find_crossing_arcs(heads: Sequence[int]) -> list[int]:
    """Return the indices of the tokens separated from their head by a token outside its subtree."""
    ranks = [0] * len(heads)
    subtree_sizes = [1] * (len(heads) + 1)
    for preorder_rank, index in reversed(list(enumerate(list_in_preorder(heads)))):
        ranks[index] = preorder_rank
        subtree_sizes[heads[index]] += subtree_sizes[index]
    crossing_indices = []
    for index, head in enumerate(heads):
        if head == ROOT:
            continue
        intervening_ranks = ranks[index + 1 : head] or ranks[head + 1 : index]
        if not intervening_ranks:
            continue
        # The descendants of `head` have the ranks strictly between its own rank and `end_rank`.
        end_rank = ranks[head] + subtree_sizes[head]
        if min(intervening_ranks) <= ranks[head] or max(intervening_ranks) >= end_rank:
            crossing_indices.append(index)
    return crossing_indices
