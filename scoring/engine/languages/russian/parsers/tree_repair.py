"""Converts arbitrary dependency arcs into a tree.

Slovnet predicts each head independently, so its output can have cycles and several roots.
"""

from collections.abc import Iterator, Sequence

from scoring.engine.core.document import ROOT, Token


def repair_tree(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Return `tokens` with one root, no cycle, and no punctuation token as the head of a word."""
    heads = [token.head if 0 <= token.head < len(tokens) else ROOT for token in tokens]

    def get_root_priority(index: int) -> tuple[bool, bool, bool, int]:
        token = tokens[index]
        is_finite = "VerbForm=Fin" in token.morphology
        return token.pos != "PUNCT", token.relation == "root", is_finite, -index

    for cycle in list(_find_cycles(heads)):
        heads[max(cycle, key=get_root_priority)] = ROOT
    heads = [_skip_punctuation_heads(head, heads, tokens) for head in heads]
    root_index = max(
        (index for index, head in enumerate(heads) if head == ROOT), key=get_root_priority
    )

    def attach_token(index: int, token: Token) -> Token:
        if index == root_index:
            return token._replace(head=ROOT, relation="root")
        relation = "parataxis" if token.relation == "root" else token.relation
        return token._replace(
            head=root_index if heads[index] == ROOT else heads[index],
            relation="punct" if token.pos == "PUNCT" else relation,
        )

    return tuple(attach_token(index, token) for index, token in enumerate(tokens))


def _find_cycles(heads: Sequence[int]) -> Iterator[list[int]]:
    visited = {ROOT}
    for index in range(len(heads)):
        path = []
        while index not in visited:
            visited.add(index)
            path.append(index)
            index = heads[index]
        if index in path:
            yield path[path.index(index) :]


def _skip_punctuation_heads(index: int, heads: Sequence[int], tokens: Sequence[Token]) -> int:
    """Return `index` or its nearest ancestor that is not punctuation, or ROOT if there is none."""
    while index != ROOT and tokens[index].pos == "PUNCT":
        index = heads[index]
    return index
