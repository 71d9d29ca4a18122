"""Converts spaCy's dependency tree to a phrase tree in the style of the Penn Treebank.

Each word and the phrases of its dependents are wrapped in the phrases that the word heads. The tree
is built bottom-up without recursion, so a deep sentence cannot overflow the stack.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from scoring.engine.core.document import ROOT, Phrase
from scoring.engine.languages.english.parsers.constituency_clauses import build_clause
from scoring.engine.languages.english.parsers.constituents import (
    Constituent,
    PhraseChildren,
    flatten_constituents,
    group_parentheticals,
    split_after_label,
    split_before_label,
    wrap_in_phrase,
)
from scoring.engine.languages.english.parsers.dependencies import (
    AUXILIARY_LABELS,
    SUBJECT_LABELS,
    DependencyNode,
    build_dependency_nodes,
    list_in_preorder,
    projectivize_heads,
)
from scoring.engine.languages.english.parsers.treebank import get_root_phrase

# Words with these labels are direct leaves of their head's phrase.
FUNCTION_WORD_LABELS = AUXILIARY_LABELS | {
    "case",
    "cc",
    "det",
    "mark",
    "neg",
    "preconj",
    "predet",
    "punct",
}
PREMODIFIER_LABELS = frozenset({"amod", "compound", "nmod", "nummod", "quantmod"})
NOMINAL_LABELS = frozenset(
    {"nsubj", "nsubjpass", "dobj", "pobj", "expl", "appos", "pcomp", "poss", "npadvmod"}
)
PREPOSITION_LABELS = frozenset({"prep", "agent"})
WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})


def build_constituency_tree(
    words: Sequence[str],
    tags: Sequence[str],
    labels: Sequence[str],
    heads: Sequence[int],
    spaces: Sequence[bool],
) -> Phrase:
    """Return the phrase tree for a sentence with the ClearNLP `labels` and `heads`.

    Each argument has one item per token. `words` is lower-cased, and `spaces` indicates whether a
    space follows the token.
    """
    if "-" in words:
        labels, heads = _merge_hyphenated_compounds(words, labels, heads, spaces)
    if labels[-1] == "punct" and heads[-1] != ROOT and len(heads) - 1 not in heads:
        # Attach the final punctuation to the root.
        heads = [*heads[:-1], heads.index(ROOT)]
    nodes = build_dependency_nodes(words, tags, labels, projectivize_heads(heads))
    governors = {child: node for node in nodes for child in node.children}
    items_by_node: dict[DependencyNode, PhraseChildren] = {}
    for node in reversed(nodes):
        governor = governors.get(node)
        if not node.children and _is_unwrapped_leaf(node, governor):
            items_by_node[node] = [node.index]
            continue
        left: list[Constituent] = []
        right: list[Constituent] = []
        word_indices = [node.index]
        for child in node.children:
            if child.label == "hyphen":
                word_indices.append(child.index)
            else:
                dependents = left if child.index < node.index else right
                dependents.append(Constituent(child, items_by_node.pop(child)))
        items_by_node[node] = _build_with_parentheticals(
            Constituent(node, sorted(word_indices)), governor, left, right
        )
    return get_root_phrase(items_by_node[nodes[0]])


def _merge_hyphenated_compounds(
    words: Sequence[str], labels: Sequence[str], heads: Sequence[int], spaces: Sequence[bool]
) -> tuple[list[str], list[int]]:
    """Return new labels and heads in which a compound such as "well-known" is one unit.

    The compound's first token in preorder becomes the head of its other tokens and of their
    dependents.
    """
    preorder_ranks = {
        index: preorder_rank for preorder_rank, index in enumerate(list_in_preorder(heads))
    }
    compounds: list[list[int]] = []
    for index in range(1, len(words) - 1):
        if words[index] == "-" and not spaces[index - 1] and not spaces[index]:
            if not compounds or compounds[-1][-1] < index - 1:
                compounds.append([index - 1])
            compounds[-1] += range(compounds[-1][-1] + 1, index + 2)
    compound_heads: dict[int, int] = {}
    for compound in compounds:
        compound_heads |= dict.fromkeys(compound, min(compound, key=preorder_ranks.__getitem__))
    new_labels, new_heads = list(labels), [compound_heads.get(head, head) for head in heads]
    for index, compound_head in compound_heads.items():
        if index != compound_head:
            new_labels[index], new_heads[index] = "hyphen", compound_head
    return new_labels, new_heads


def _is_unwrapped_leaf(node: DependencyNode, governor: DependencyNode | None) -> bool:
    """Return whether `node`, which has no dependents, is a leaf without its own phrase."""
    if node.label == "pcomp":  # "because of"
        return node.tag in ("IN", "TO")
    if node.label == "advmod" and governor and governor.label == "cc":  # "as well as"
        return True
    return _is_function_word(node)


def _is_function_word(node: DependencyNode) -> bool:
    # "never" has the same label as "not", but forms an adverb phrase.
    return node.label in FUNCTION_WORD_LABELS and node.word != "never"


def _build_with_parentheticals(
    head: Constituent,
    governor: DependencyNode | None,
    left: list[Constituent],
    right: list[Constituent],
) -> PhraseChildren:
    """Build the phrase of `head`, wrapping parenthesized constituents in PRN nodes."""
    if left and right and (left[0].node.word, right[-1].node.word) == ("(", ")"):
        inner_items = _build_phrase(head, governor, left[1:], right[:-1])
        return wrap_in_phrase("PRN", left[0].items + inner_items + right[-1].items)
    return _build_phrase(head, governor, group_parentheticals(left), group_parentheticals(right))


def _build_phrase(
    head: Constituent,
    governor: DependencyNode | None,
    left: list[Constituent],
    right: list[Constituent],
) -> PhraseChildren:
    """Build the phrase of `head` from its `left` and `right` dependents, by phrase type."""
    node = head.node
    if governor and _is_premodifier(node, governor):
        return _build_premodifier(head, left, right)
    if _is_function_word(node):
        items = _unwrap_flat_adverbs(left) + head.items + flatten_constituents(right)
        return wrap_in_phrase("CONJP", items) if node.label in ("cc", "preconj") else items
    if node.label in PREPOSITION_LABELS or node.find_child("pobj", "pcomp"):
        return _build_prepositional_phrase(head, left, right)
    if node.is_verb and (node.label not in ("acomp", "amod") or node.find_child(*SUBJECT_LABELS)):
        return build_clause(head, governor, left, right)
    subject, left = split_after_label(left, SUBJECT_LABELS)
    phrase_tag = _get_phrase_tag(node, governor)
    phrase = (
        _build_noun_phrase(head, left, right)
        if phrase_tag == "NP"
        else _build_modifier_phrase(phrase_tag, head, left, right)
    )
    # "They found the door open" contains a verbless clause.
    return wrap_in_phrase("S", flatten_constituents(subject) + phrase) if subject else phrase


def _is_premodifier(node: DependencyNode, governor: DependencyNode) -> bool:
    if node.label == "conj":
        return governor.label in PREMODIFIER_LABELS
    return node.label in PREMODIFIER_LABELS and node.index < governor.index


def _get_phrase_tag(node: DependencyNode, governor: DependencyNode | None) -> str:
    """Return the phrase tag for a `node` that heads neither a clause nor a PP."""
    if node.label == "prt":
        return "PRT"
    if node.tag in ("UH", "WRB"):
        return "INTJ" if node.tag == "UH" else "WHADVP"
    if node.label == "acomp":
        return "ADJP"
    if node.label in NOMINAL_LABELS or node.find_child("det", "poss"):
        return "NP"
    if node.label == "amod" and governor and governor.label == "prep":  # "in general"
        return "NP"
    if node.tag.startswith(("JJ", "VB")):
        return "ADVP" if node.label == "advmod" and not node.children else "ADJP"
    return "ADVP" if node.label == "advmod" or node.tag.startswith(("RB", "RP", "IN")) else "NP"


def _build_modifier_phrase(
    phrase_tag: str, head: Constituent, left: list[Constituent], right: list[Constituent]
) -> PhraseChildren:
    right_dependents, conjuncts = split_before_label(right, "cc", "conj")
    items = _unwrap_flat_adverbs(left) + head.items + _unwrap_flat_adverbs(right_dependents)
    if _starts_with_wh(left):
        return wrap_in_phrase(
            "WH" + phrase_tag.removeprefix("WH"), items + flatten_constituents(conjuncts)
        )
    if conjuncts and (left or right_dependents):
        return wrap_in_phrase(
            phrase_tag, wrap_in_phrase(phrase_tag, items) + _flatten_conjunct_chain(conjuncts)
        )
    return wrap_in_phrase(phrase_tag, items + _unwrap_flat_conjuncts(conjuncts))


def _build_premodifier(
    head: Constituent, left: list[Constituent], right: list[Constituent]
) -> PhraseChildren:
    """Build a noun's premodifier. It is flat, except as in "very old", "20%" and "about ten"."""
    node = head.node
    items = _unwrap_flat_adverbs(left) + head.items + flatten_constituents(right)
    if node.word == "%":
        return wrap_in_phrase("ADJP", items)
    if node.label == "nummod" and left:
        return wrap_in_phrase("QP", items)
    if node.label == "amod" and node.find_child("advmod", "npadvmod", "conj", "prep"):
        return wrap_in_phrase("WHADJP" if _starts_with_wh(left) else "ADJP", items)
    return items


def _build_prepositional_phrase(
    head: Constituent, left: list[Constituent], right: list[Constituent]
) -> PhraseChildren:
    right_dependents, conjuncts = split_before_label(right, "cc", "conj")
    is_wh = not left and bool(right_dependents) and right_dependents[0].phrase_tag == "WHNP"
    phrase = wrap_in_phrase(
        "WHPP" if is_wh else "PP",
        _unwrap_flat_adverbs(left) + head.items + flatten_constituents(right_dependents),
    )
    return (
        wrap_in_phrase("PP", phrase + _flatten_conjunct_chain(conjuncts)) if conjuncts else phrase
    )


def _build_noun_phrase(
    head: Constituent, left: list[Constituent], right: list[Constituent]
) -> PhraseChildren:
    node = head.node
    if node.label == "poss" and node.tag in ("PRP$", "WP$"):
        return flatten_constituents(left) + head.items + flatten_constituents(right)
    phrase_tag = "WHNP" if node.tag in WH_TAGS or _starts_with_wh(left) else "NP"
    right_dependents, conjuncts = split_before_label(right, "cc", "conj")
    suffixes = list(
        takewhile(
            lambda constituent: constituent.node.label in ("case", "nummod"), right_dependents
        )
    )
    modifiers = right_dependents[len(suffixes) :]

    items = _unwrap_flat_adverbs(left) + head.items
    if node.tag == "CD" and node.find_child("quantmod", "compound"):
        items = wrap_in_phrase("QP", items)
    items += flatten_constituents(suffixes)
    if any(constituent.node.label != "punct" for constituent in modifiers):
        items = wrap_in_phrase(phrase_tag, items)
    items += flatten_constituents(modifiers)

    if conjuncts and (modifiers or not all(constituent.is_flat for constituent in conjuncts)):
        return wrap_in_phrase(
            phrase_tag, wrap_in_phrase(phrase_tag, items) + _flatten_conjunct_chain(conjuncts)
        )
    return wrap_in_phrase(phrase_tag, items + _unwrap_flat_conjuncts(conjuncts))


def _starts_with_wh(constituents: list[Constituent]) -> bool:
    return bool(constituents) and (
        constituents[0].node.tag in WH_TAGS or constituents[0].phrase_tag.startswith("WH")
    )


def _flatten_conjunct_chain(conjuncts: list[Constituent]) -> PhraseChildren:
    """Flatten `conjuncts`, which the dependency chain nests as "a, (b and c)"."""
    return _unwrap_constituents(
        conjuncts, lambda constituent: constituent.node.find_child("conj") is not None
    )


def _unwrap_flat_conjuncts(conjuncts: list[Constituent]) -> PhraseChildren:
    return _unwrap_constituents(conjuncts, lambda constituent: constituent.is_flat)


def _unwrap_flat_adverbs(constituents: list[Constituent]) -> PhraseChildren:
    return _unwrap_constituents(
        constituents,
        lambda constituent: constituent.phrase_tag in ("ADVP", "WHADVP") and constituent.is_flat,
    )


def _unwrap_constituents(
    constituents: list[Constituent], should_unwrap: Callable[[Constituent], bool]
) -> PhraseChildren:
    """Concatenate `constituents`, removing the outer phrase where `should_unwrap` is true."""
    return [
        item
        for constituent in constituents
        for item in (
            constituent.unwrapped_items if should_unwrap(constituent) else constituent.items
        )
    ]
