"""Finds it-clefts ("it was Ann who called") and wh-clefts ("what I need is a holiday")."""

from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import (
    SUBJECT_RELATIONS,
    SentenceSyntax,
    make_match,
)

COPULAS = make_word_set("'s is was")
FOCUS_MODIFIERS = make_word_set("also always just n't not often only perhaps precisely probably")
# The first word of a focused adverbial. "Of" and "to" are omitted: "it is of note that".
ADVERBIAL_FOCUS_WORDS = make_word_set(
    "after at because by during for from here in later on then there through until when with"
)
DEMONSTRATIVES = make_word_set("these this those")
CLEFT_CONNECTIVES = make_word_set("that who")
MAX_FOCUS_TOKEN_COUNT = 8


def find_clefts(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each it-cleft and each wh-cleft."""
    for index, word in enumerate(syntax.words):
        if word == "it" and syntax.get_word(index + 1) in COPULAS:
            if connective_index := _find_connective_index(syntax, index + 2):
                yield make_match("cleft", (index, index + 1, connective_index))
        elif word in ("what", "all") and (copula_index := _find_copula_index(syntax, index)):
            yield make_match("cleft", (index, copula_index))


def _find_connective_index(syntax: SentenceSyntax, focus_index: int) -> int | None:
    """Return the index of "that" or "who" after the focus that starts at `focus_index`, or None."""
    while syntax.get_word(focus_index) in FOCUS_MODIFIERS:
        focus_index += 1
    for index in range(focus_index + 1, focus_index + MAX_FOCUS_TOKEN_COUNT + 1):
        if syntax.get_word(index) in CLEFT_CONNECTIVES and syntax.tags[index] != "DT":
            return index if _is_focus(syntax, focus_index, index) else None
    return None


def _is_focus(syntax: SentenceSyntax, start_index: int, connective_index: int) -> bool:
    """Return whether the tokens from `start_index` to `connective_index` are a cleft's focus.

    A common noun before "that" is rejected, because "it is a book that I like" is usually a
    relative clause and "it is a pity that he left" is an extraposed subject.
    """
    first_word, tags = syntax.words[start_index], syntax.tags[start_index:connective_index]
    if not all(tag.isalpha() or tag == "PRP$" for tag in tags):  # punctuation
        return False
    has_verb = any(tag.startswith(("VB", "MD")) for tag in tags)
    if first_word in ADVERBIAL_FOCUS_WORDS:
        is_clause = first_word in ("after", "because", "until", "when")
        return (
            syntax.words[connective_index] == "that"
            and (is_clause or not has_verb)
            and tags[-1] != "JJ"  # "it is in fact true that"
            and syntax.has_child(syntax.heads[connective_index], *SUBJECT_RELATIONS)
            and not syntax.get_tag(connective_index + 1).startswith(("VB", "MD"))
        )
    if has_verb or not tags[-1].startswith(("NN", "PRP")):
        return False
    if set(tags) <= {"NNP", "NNPS", "PRP"} or (first_word in DEMONSTRATIVES and len(tags) > 1):
        return True
    is_definite = first_word == "the" or tags[0] == "PRP$"
    return is_definite and syntax.words[connective_index] == "who" and "IN" not in tags


def _find_copula_index(syntax: SentenceSyntax, pronoun_index: int) -> int | None:
    """Return the index of "is" in "what I need is" or "all I need is", or None."""
    if not syntax.is_clause_start(pronoun_index) or "?" in syntax.words[pronoun_index:]:
        return None
    # The parser makes the pronoun either the head of a relative clause or a part of the clause.
    if syntax.has_child(pronoun_index, "acl:relcl"):
        subject_index = pronoun_index
    elif syntax.words[pronoun_index] == "what":
        subject_index = syntax.heads[pronoun_index]
        while syntax.relations[subject_index] in ("xcomp", "ccomp"):
            subject_index = syntax.heads[subject_index]
        if subject_index not in syntax.clauses:
            return None
    else:
        return None
    main_clause = syntax.clauses.get(syntax.heads[subject_index])
    if not main_clause or syntax.relations[subject_index] not in SUBJECT_RELATIONS:
        return None
    copula_index = main_clause.verbs[0]
    if syntax.words[copula_index] not in COPULAS or copula_index < subject_index:
        return None
    # "What he said is true" and "what he said was recorded" describe the subject.
    next_tag = syntax.get_tag(syntax.skip_adverbs(copula_index))
    is_description = syntax.tags[main_clause.head].startswith(("JJ", "RB")) or (
        len(main_clause.verbs) > 1 and next_tag in ("VBN", "VBG")
    )
    return None if is_description else copula_index
