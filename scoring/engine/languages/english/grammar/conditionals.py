"""Finds conditionals, classified by the verbs of both clauses, and wishes with "if only"."""

from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import (
    SUBJECT_RELATIONS,
    Clause,
    SentenceSyntax,
    make_match,
)
from scoring.engine.languages.english.grammar.complements import find_semi_modal_key

CONDITION_MARKERS = make_word_set("if unless had were")
UNREAL_MODALS = make_word_set("would could might")
# After these verbs, "if" means "whether".
INDIRECT_QUESTION_VERBS = make_word_set("ask check doubt inquire know matter see wonder")
COMMENT_VERBS = make_word_set("beg believe guess hope say suppose think")


def find_conditionals(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each conditional and each "if only" wish."""
    if CONDITION_MARKERS.isdisjoint(syntax.words):
        return
    for head_index, condition in syntax.clauses.items():
        marker_index = _find_condition_marker(syntax, condition)
        if marker_index is None:
            continue
        result = syntax.clauses.get(syntax.heads[head_index])
        if result and (key := _classify_conditional(syntax, condition, result)):
            yield make_match(key, (marker_index, *condition.verbs, *result.verbs))
        elif (only_index := _find_only_index(syntax, marker_index)) and _is_unreal(condition):
            yield make_match("wish", (marker_index, only_index, *condition.verbs))


def _find_condition_marker(syntax: SentenceSyntax, clause: Clause) -> int | None:
    """Return the index of "if", "unless" or an inverted verb ("had I known", "were I rich")."""
    if not clause.tense:
        return None
    for child_index in syntax.children[clause.head]:
        if (
            syntax.words[child_index] in ("if", "unless")
            and syntax.relations[child_index] == "mark"
        ):
            previous_lemma = syntax.lemmas[child_index - 1] if child_index else ""
            return (
                None
                if previous_lemma == "as" or previous_lemma in INDIRECT_QUESTION_VERBS
                else child_index
            )
    first_verb_index = clause.verbs[0]
    if (
        syntax.words[first_verb_index] in ("had", "were")
        and syntax.find_phrase_start(clause.head) == first_verb_index
    ):
        subject_index = syntax.find_child(clause.head, *SUBJECT_RELATIONS)
        return (
            first_verb_index
            if subject_index is not None and first_verb_index < subject_index < clause.head
            else None
        )
    return None


def _find_only_index(syntax: SentenceSyntax, marker_index: int) -> int | None:
    """Return the index of "only" in "if only I knew" or "if I only knew", or None."""
    if syntax.words[marker_index] != "if":
        return None
    index = marker_index + 2 if syntax.get_tag(marker_index + 1) == "PRP" else marker_index + 1
    # "if I only gave it a try" is an ordinary condition when it modifies a main clause.
    is_wish = index == marker_index + 1 or syntax.relations[syntax.heads[marker_index]] != "advcl"
    return index if is_wish and syntax.get_word(index) == "only" else None


def _is_unreal(condition: Clause) -> bool:
    return condition.tense == "past" or condition.modal in ("could", "would")


def _classify_conditional(syntax: SentenceSyntax, condition: Clause, result: Clause) -> str | None:
    """Return the pattern key for the `condition` and `result` clauses, or None if none applies."""
    if syntax.relations[condition.head] != "advcl":
        return None
    if _is_unreal(condition) or condition.modal == "should":
        if result.modal not in UNREAL_MODALS:
            return None
        return (
            "third-conditional"
            if condition.is_perfect or result.is_perfect
            else "second-conditional"
        )
    if condition.tense != "present" and condition.modal != "can":
        return None
    if result.modal in ("will", "shall"):
        return "first-conditional"
    if result.tense != "present" or result.is_perfect:
        return None
    if find_semi_modal_key(syntax, result) == "going-to":
        return "first-conditional"
    return "zero-conditional" if _is_general_truth(syntax, condition, result) else None


def _is_general_truth(syntax: SentenceSyntax, condition: Clause, result: Clause) -> bool:
    """Return whether two present-tense clauses state a general truth (a zero conditional)."""
    if result.is_continuous or condition.is_continuous or condition.is_perfect:
        return False
    # In "I think, if it rains, we'll stay", the condition modifies "stay", not "think".
    has_complement_clause = syntax.has_child(result.head, "ccomp") and result.head < condition.head
    is_comment_clause = syntax.lemmas[result.head] in COMMENT_VERBS or has_complement_clause
    return not is_comment_clause and syntax.has_child(result.head, *SUBJECT_RELATIONS)
