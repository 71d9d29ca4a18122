"""Builds the phrases headed by a verb: a VP for the verb and each auxiliary, then S and SBAR."""

from scoring.engine.languages.english.parsers.constituents import (
    Constituent,
    PhraseChildren,
    flatten_constituents,
    split_after_label,
    split_before_label,
    wrap_in_phrase,
)
from scoring.engine.languages.english.parsers.dependencies import (
    AUXILIARY_LABELS,
    FINITE_TAGS,
    SUBJECT_LABELS,
    DependencyNode,
)


def build_clause(
    head: Constituent,
    governor: DependencyNode | None,
    left: list[Constituent],
    right: list[Constituent],
) -> PhraseChildren:
    """Return the phrases for the clause of the verb `head`.

    `left` and `right` are its dependents on each side. `governor` is its parent node, or None for
    the root.
    """
    verb = head.node
    subordinator, left = _split_subordinator(left)
    right, trailing_punctuation = _split_trailing_punctuation(right)
    right, conjuncts = split_before_label(right, "cc", "conj")
    has_clause_conjuncts = any(constituent.phrase_tag.startswith("S") for constituent in conjuncts)
    clause_conjuncts = conjuncts if has_clause_conjuncts else []
    verb_phrase_conjuncts = [] if has_clause_conjuncts else conjuncts
    subject, preverbal = split_after_label(left, SUBJECT_LABELS)

    if not subject and _has_label(right, SUBJECT_LABELS):  # inversion: "... said the mayor."
        phrase_tag = "SINV"
        body = (
            flatten_constituents(preverbal)
            + wrap_in_phrase("VP", head.items)
            + flatten_constituents(right + verb_phrase_conjuncts)
        )
    else:
        phrase_tag = "SQ" if _has_label(subject, AUXILIARY_LABELS) else "S"
        body = flatten_constituents(subject) + _build_predicate(
            head, preverbal, right, verb_phrase_conjuncts
        )
        if not subject and not subordinator and _is_bare_verb_phrase(verb):
            return body + flatten_constituents(clause_conjuncts + trailing_punctuation)

    if clause_conjuncts:
        phrase_tag, body = (
            "S",
            wrap_in_phrase(phrase_tag, body) + flatten_constituents(clause_conjuncts),
        )
    if subordinator:
        is_main_clause = governor is None and not verb.find_child("mark")
        items = (
            flatten_constituents(subordinator)
            + wrap_in_phrase(phrase_tag, body)
            + flatten_constituents(trailing_punctuation)
        )
        return wrap_in_phrase("SBARQ" if is_main_clause else "SBAR", items)
    clause_items = wrap_in_phrase(phrase_tag, body + flatten_constituents(trailing_punctuation))
    return (
        wrap_in_phrase("SBAR", clause_items)
        if _has_null_complementizer(verb, governor)
        else clause_items
    )


def _build_predicate(
    head: Constituent,
    preverbal: list[Constituent],
    right: list[Constituent],
    conjuncts: list[Constituent],
) -> PhraseChildren:
    """Build the verb phrases after the subject. An adverb is outside the VP that it precedes."""
    items = wrap_in_phrase("VP", head.items + flatten_constituents(right))
    if conjuncts and not any(_is_finite(constituent.node) for constituent in conjuncts):
        # In "will come and go", the verbs share the auxiliary.
        items, conjuncts = wrap_in_phrase("VP", items + flatten_constituents(conjuncts)), []
    for constituent in reversed(preverbal):
        items = constituent.items + items
        if constituent.node.label in AUXILIARY_LABELS:
            items = wrap_in_phrase("VP", items)
    if conjuncts:
        items = items[:-1] + wrap_in_phrase("VP", items[-1:] + flatten_constituents(conjuncts))
    return items


def _split_subordinator(left: list[Constituent]) -> tuple[list[Constituent], list[Constituent]]:
    """Split `left` after its subordinator or wh-phrase ("because", "who", "in which").

    The first list is attached outside the S node.
    """
    end = 0
    for index, constituent in enumerate(left):
        if constituent.node.label == "mark" or constituent.phrase_tag.startswith("WH"):
            end = index + 1
    return left[:end], left[end:]


def _split_trailing_punctuation(
    right: list[Constituent],
) -> tuple[list[Constituent], list[Constituent]]:
    """Split `right` before its trailing punctuation."""
    end = len(right)
    while end and right[end - 1].node.label == "punct":
        end -= 1
    return right[:end], right[end:]


def _has_label(constituents: list[Constituent], labels: frozenset[str]) -> bool:
    return any(constituent.node.label in labels for constituent in constituents)


def _is_finite(verb: DependencyNode) -> bool:
    return (verb.find_child(*AUXILIARY_LABELS) or verb).tag in FINITE_TAGS


def _is_bare_verb_phrase(verb: DependencyNode) -> bool:
    """Return whether `verb` has no S node: it is a conjunct, or a participle after a noun."""
    return verb.label == "conj" or (verb.label == "acl" and not verb.find_child("aux"))


def _has_null_complementizer(verb: DependencyNode, governor: DependencyNode | None) -> bool:
    """Return whether the clause of `verb` has an omitted "that", as in "I think she left"."""
    return (
        governor is not None
        and verb.label in ("ccomp", "relcl", "acl")
        and verb.index > governor.index
        and _is_finite(verb)
        and not _is_quoted(verb, governor)
    )


def _is_quoted(verb: DependencyNode, governor: DependencyNode) -> bool:
    """Return whether a colon between `governor` and `verb` marks direct speech."""
    return any(
        child.word == ":" and governor.index < child.index < verb.index
        for child in governor.children
    )
