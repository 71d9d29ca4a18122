"""Converts spaCy's ClearNLP dependencies to Universal Dependencies.

In ClearNLP, function words can be heads: a preposition heads its noun, and "be" its predicate.
Universal Dependencies attaches them to the content word, and every conjunct to the first.
"""

from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from scoring.engine.core.document import ROOT
from scoring.engine.languages.english.parsers.dependencies import (
    FINITE_TAGS,
    SUBJECT_LABELS,
    DependencyNode,
    build_dependency_nodes,
)
from scoring.engine.languages.english.parsers.names import (
    MONTHS,
    find_words_before_surname,
    is_title,
)

BE_FORMS = frozenset(
    {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m", "ai"}
)
PREDICATIVE_ADVERBS = frozenset(
    {"here", "there", "where", "how", "why", "back", "away", "out", "over", "so"}
)
UD_RELATION_BY_LABEL = {
    "ROOT": "dep",
    "acomp": "xcomp",
    "agent": "obl:agent",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "pcomp": "obl",
    "pobj": "obl",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
NOMINAL_RELATION_BY_VERBAL_RELATION = {
    "obl": "nmod",
    "obl:unmarked": "nmod:unmarked",
    "advcl": "acl",
}
NOMINAL_TAGS = ("NN", "PRP", "CD", "DT", "$", "WP")
RELATION_BY_FIXED_EXPRESSION = {
    ("according", "to"): "case",
    ("because", "of"): "case",
    ("due", "to"): "case",
    ("instead", "of"): "case",
    ("rather", "than"): "cc",
    ("so", "that"): "mark",
    ("such", "as"): "case",
}


def to_universal_dependencies(
    words: Sequence[str], tags: Sequence[str], labels: Sequence[str], heads: Sequence[int]
) -> tuple[list[int], list[str]]:
    """Return each token's head index and relation, given the ClearNLP `labels` and `heads`."""
    nodes = build_dependency_nodes(words, tags, labels, heads)
    # Convert bottom-up, replacing each dependent with the content word that now heads its phrase.
    content_heads: dict[DependencyNode, DependencyNode] = {}
    for node in reversed(nodes):
        if node.children:
            node.children = [content_heads.get(child, child) for child in node.children]
            content_heads[node] = _convert_phrase(node)

    new_heads = [ROOT] * len(nodes)
    relations = ["root"] * len(nodes)
    for node in nodes:
        for child in node.children:
            new_heads[child.index] = node.index
            relations[child.index] = UD_RELATION_BY_LABEL.get(child.label, child.label)
    _join_fixed_expressions(words, new_heads, relations)
    return new_heads, relations


def _convert_phrase(node: DependencyNode) -> DependencyNode:
    """Convert the phrase headed by `node` in place, and return its new head."""
    for child in node.children:
        child.label = _relabel_child(node, child)
    head = _promote_content_word(node)
    for child in head.children:
        if child.label in ("conj", "cc") or child.word == ",":  # Most phrases have none.
            if head.label != "conj":
                _flatten_conjuncts(head)
            _reattach_separators(head)
            break
    head.children.sort(key=attrgetter("index"))
    return head


def _relabel_child(head: DependencyNode, child: DependencyNode) -> str:
    """Return the new label of `child`. The subject of a small clause is reattached to `head`."""
    if child.tag == "TO" and child.label == "aux":
        return "mark"
    if child.label == "nmod":
        return "compound"
    if child.label == "attr" and head.find_child("expl"):
        return "nsubj"
    if child.label == "dative" and child.find_child("case"):
        return "obl"
    if child.label == "ccomp" and (subject := _find_small_clause_subject(child)):
        # In "made them laugh", "them" is the object of "made".
        child.children.remove(subject)
        head.children.append(subject)
        subject.label = "obj"
        return "xcomp"
    if head.tag.startswith(NOMINAL_TAGS):
        if child.label == "nummod" and child.index > head.index:
            return "dep"
        return NOMINAL_RELATION_BY_VERBAL_RELATION.get(
            UD_RELATION_BY_LABEL.get(child.label, child.label), child.label
        )
    return child.label


def _find_small_clause_subject(clause: DependencyNode) -> DependencyNode | None:
    if clause.tag in FINITE_TAGS or clause.find_child("aux", "auxpass", "cop"):
        return None
    return clause.find_child("nsubj")


def _promote_content_word(node: DependencyNode) -> DependencyNode:
    """Promote the content word of the phrase under `node` to be its head, and return it."""
    if node.word in BE_FORMS and node.is_verb and (predicate := _find_predicate(node)):
        return _promote_child(predicate, node, "cop")
    if complement := _find_complement(node):
        is_clause = complement.is_verb or complement.find_child("cop")
        if is_clause and node.label in ("prep", "agent"):
            node.label = "advcl"
        return _promote_child(complement, node, "mark" if is_clause else "case")
    if node.tag == "CD":
        for child in node.children:
            if child.tag == "$":
                return _promote_child(child, node, "nummod", retained_labels=("compound",))
    if node.tag == "NNP":
        return _promote_day(node) if node.word in MONTHS else _promote_first_name(node)
    return node


def _find_complement(node: DependencyNode) -> DependencyNode | None:
    """Return the object of the preposition `node`, or the nested phrase in "out of town"."""
    nested_preposition = node.find_child("prep") if node.label == "prep" else None
    return node.find_child("pobj") or node.find_child("pcomp") or nested_preposition


def _find_predicate(copula: DependencyNode) -> DependencyNode | None:
    if copula.find_child("expl"):
        return None
    if predicate := copula.find_child("acomp", "attr"):
        return predicate
    for child in copula.children:
        if child.label == "prep" and child.index > copula.index:
            return child
        if child.label == "advmod" and child.word in PREDICATIVE_ADVERBS:
            return child
    return None


def _promote_child(
    child: DependencyNode, head: DependencyNode, label: str, retained_labels: Sequence[str] = ()
) -> DependencyNode:
    """Make `child` the head of the phrase, attach `head` to it with `label`, and return `child`.

    The other dependents of `head` move to `child`, except those labelled with `retained_labels`.
    """
    siblings = [sibling for sibling in head.children if sibling is not child]
    head.children = [sibling for sibling in siblings if sibling.label in retained_labels]
    child.children += [
        head,
        *(sibling for sibling in siblings if sibling.label not in retained_labels),
    ]
    child.label, head.label = head.label, label
    return child


def _promote_day(month: DependencyNode) -> DependencyNode:
    """Make the day the head of the month and year, and return it. Return `month` if it has none."""
    numbers = [child for child in month.children if child.tag == "CD"]
    for number in numbers:
        number.label = "nmod:unmarked"
    day = next((number for number in numbers if len(number.word) <= 2), None)
    return _promote_child(day, month, "nmod:unmarked") if day else month


def _promote_first_name(surname: DependencyNode) -> DependencyNode:
    """Make a person's first name the head of the other names and titles, and return it.

    Return `surname` if there is no first name.
    """
    name_nodes = find_words_before_surname(surname)
    first_name_index = max(
        (index + 1 for index, node in enumerate(name_nodes) if is_title(node)), default=0
    )
    for index, node in enumerate(name_nodes):
        node.label = "nmod:desc" if index < first_name_index else "flat"
    return (
        _promote_child(name_nodes[first_name_index], surname, "flat")
        if name_nodes[first_name_index:]
        else surname
    )


def _flatten_conjuncts(first_conjunct: DependencyNode) -> None:
    """Convert the chain "a -> b -> c" to "a -> b, a -> c", keeping each conjunction attached."""
    conjuncts = [child for child in first_conjunct.children if child.label == "conj"]
    for conjunct in conjuncts:  # Later conjuncts are appended during iteration.
        nested_conjuncts = [child for child in conjunct.children if child.label == "conj"]
        if nested_conjuncts:
            conjunct.children = [child for child in conjunct.children if child.label != "conj"]
            first_conjunct.children += nested_conjuncts
            conjuncts += nested_conjuncts


def _reattach_separators(head: DependencyNode) -> None:
    """Reattach each conjunction and comma under `head` to the phrase that it delimits."""
    retained_children: list[DependencyNode] = []
    pending_separators: list[DependencyNode] = []
    for child in sorted(head.children, key=lambda child: abs(child.index - head.index)):
        if child.index < head.index and child.label == "cc":
            retained_children.append(child)
        elif child.label == "cc" or child.word == ",":
            pending_separators.append(child)
        else:
            retained_children.append(child)
            if pending_separators and child.label not in SUBJECT_LABELS:
                is_left = child.index < head.index
                child.children += [
                    node for node in pending_separators if (node.index < head.index) == is_left
                ]
                pending_separators = [
                    node for node in pending_separators if (node.index < head.index) != is_left
                ]
    head.children = retained_children + pending_separators


def _join_fixed_expressions(words: Sequence[str], heads: list[int], relations: list[str]) -> None:
    """Attach the second word of each fixed expression to the first, in `heads` and `relations`."""
    for first_index, pair in enumerate(pairwise(words)):
        second_index = first_index + 1
        if pair in RELATION_BY_FIXED_EXPRESSION and heads[first_index] == heads[second_index]:
            heads[second_index], relations[second_index] = first_index, "fixed"
            relations[first_index] = RELATION_BY_FIXED_EXPRESSION[pair]
