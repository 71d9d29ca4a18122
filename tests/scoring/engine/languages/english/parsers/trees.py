"""Test helpers that format and validate phrase trees and dependency trees."""

from scoring.engine.core.document import ROOT, Phrase


def format_brackets(tree, words):
    """Return `tree` in bracket notation, with each leaf index replaced by its item of `words`."""
    formatted_children = (
        format_brackets(child, words) if isinstance(child, Phrase) else words[child]
        for child in tree.children
    )
    return f"({tree.label} {' '.join(formatted_children)})"


def get_leaves(tree):
    """Return the token indices of `tree`, from left to right."""
    leaves, stack = [], [tree]
    while stack:
        item = stack.pop()
        if isinstance(item, Phrase):
            stack += reversed(item.children)
        else:
            leaves.append(item)
    return leaves


def is_tree(heads):
    """Return whether `heads` has exactly one root, from which every token is reachable."""
    reachable = {ROOT}
    while True:
        children = {index for index, head in enumerate(heads) if head in reachable}
        if children <= reachable:
            break
        reachable |= children
    return heads.count(ROOT) == 1 and len(reachable) == len(heads) + 1


def assert_well_formed(document):
    for sentence in document.sentences:
        assert sentence.words
        assert get_leaves(sentence.tree) == list(range(len(sentence.tokens)))
        assert is_tree([token.head for token in sentence.tokens])
