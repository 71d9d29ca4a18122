"""Finds the patterns in a clause's verb group: tense and aspect, modals and the passive."""

from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import (
    SUBJECT_RELATIONS,
    Clause,
    SentenceSyntax,
)
from scoring.engine.languages.english.grammar.complements import find_semi_modal_key

MODALS = make_word_set("can could may might must ought shall should would")
# After "be", these participles are adjectives unless the clause has an agent.
ADJECTIVAL_PARTICIPLES = make_word_set(
    """
    accustomed aged acquainted amazed amused annoyed ashamed astonished bored bound broken closed
    concerned confused convinced crowded delighted depressed determined disappointed done dressed
    embarrassed engaged excited exhausted finished frightened gone inclined interested involved
    located lost married pleased prepared puzzled related relieved satisfied scared seated shocked
    situated stuck supposed surprised terrified tired troubled upset worried come got rid
    """
)
# After "get", these participles form a fixed expression and not a passive.
FIXED_GET_PARTICIPLES = make_word_set("carried changed divorced drunk mixed started undressed")
# The past tense of these verbs is spelled like the base form.
INVARIANT_VERBS = make_word_set(
    """
    beat bet broadcast burst cast cost cut fit forecast hit hurt let put quit read set shed shut
    split spread thrust upset
    """
)
PAST_TIME_ADVERBS = make_word_set("ago yesterday")
SINGULAR_PRONOUNS = make_word_set("he it she this")


def find_verb_forms(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each clause's tense or modal, and another if the clause is passive."""
    for clause in syntax.clauses.values():
        if clause.tense and (key := _classify_tense(syntax, clause)):
            yield Match(key, clause.verbs)
        if clause.is_passive and _is_verbal_passive(syntax, clause):
            yield Match("passive", clause.verbs)


def _classify_tense(syntax: SentenceSyntax, clause: Clause) -> str | None:
    if clause.modal:
        return _classify_modal(syntax, clause)
    if clause.is_perfect:
        if clause.is_continuous:
            return "perfect-continuous"
        has_got = clause.tense == "present" and syntax.words[clause.verbs[-1]] == "got"
        return None if has_got else f"{clause.tense}-perfect"
    if clause.is_continuous:
        return None if find_semi_modal_key(syntax, clause) else f"{clause.tense}-continuous"
    if clause.tense == "past" and _is_past_simple(syntax, clause):
        return "past-simple"
    return None


def _classify_modal(syntax: SentenceSyntax, clause: Clause) -> str | None:
    if clause.modal in ("will", "shall") and clause.is_perfect:
        return "future-perfect"
    if clause.modal in ("will", "shall") and clause.is_continuous:
        return None if find_semi_modal_key(syntax, clause) else "future-continuous"
    if clause.modal == "will":
        return "will"
    if clause.modal in MODALS:
        return "past-modal" if clause.is_perfect else "modal"
    return None


def _is_past_simple(syntax: SentenceSyntax, clause: Clause) -> bool:
    head_index, first_verb_index = clause.head, clause.verbs[0]
    if len(clause.verbs) > 1 and syntax.lemmas[first_verb_index] == "have":
        return False
    if find_semi_modal_key(syntax, clause) == "used-to":
        return False
    if syntax.words[first_verb_index] in INVARIANT_VERBS and not _has_past_context(syntax, clause):
        return False
    if syntax.relations[head_index] == "conj" and not syntax.has_child(
        head_index, *SUBJECT_RELATIONS
    ):
        # In "had eaten and left", "left" shares the auxiliary and is not a past simple.
        first_conjunct = syntax.clauses.get(syntax.heads[head_index])
        return first_conjunct is None or (
            first_conjunct.tense == "past" and not first_conjunct.is_perfect
        )
    return syntax.relations[head_index] not in ("amod", "acl", "xcomp")


def _has_past_context(syntax: SentenceSyntax, clause: Clause) -> bool:
    """Return whether the subject or another verb shows that an invariant verb is in the past.

    "She put" is past, because the present would be "puts". "Experts put" is ambiguous.
    """
    subject_index = syntax.find_child(clause.head, "nsubj")
    if (
        subject_index is not None
        and not syntax.has_child(subject_index, "conj")
        and (
            syntax.tags[subject_index] in ("NN", "NNP")
            or syntax.words[subject_index] in SINGULAR_PRONOUNS
        )
    ):
        return True
    return not PAST_TIME_ADVERBS.isdisjoint(syntax.words) or any(
        tag == "VBD" and word not in INVARIANT_VERBS
        for word, tag in zip(syntax.words, syntax.tags, strict=True)
    )


def _is_verbal_passive(syntax: SentenceSyntax, clause: Clause) -> bool:
    """Return whether a `clause` with passive form describes an action rather than a state."""
    verb_index = clause.verbs[-1]
    if syntax.words[verb_index] == "used" and syntax.get_word(verb_index + 1) == "to":
        return (
            syntax.get_tag(verb_index + 2) == "VB"
        )  # "is used to cut", but not "is used to the cold"
    participle = syntax.words[verb_index]
    is_adjectival = participle in ADJECTIVAL_PARTICIPLES or (
        participle in FIXED_GET_PARTICIPLES and syntax.lemmas[clause.verbs[-2]] == "get"
    )
    return not is_adjectival or syntax.has_child(verb_index, "obl:agent")
