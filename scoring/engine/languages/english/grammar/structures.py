"""Finds relative clauses, existential clauses ("there is") and question tags."""

from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import (
    SUBJECT_RELATIONS,
    Clause,
    SentenceSyntax,
    make_match,
)

RELATIVE_WORDS = make_word_set("that when where which who whom whose why")
CLAUSE_SEPARATORS = make_word_set(", ( - – — --")
QUESTION_TAG_VERBS = make_word_set("be can could do have might must shall should will would")
QUESTION_TAG_SUBJECTS = make_word_set("he i it she there they we you")
# The maximum number of tokens before a relative pronoun: "in the middle of which" has four.
MAX_PRONOUN_OFFSET = 4


def find_relative_clauses(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each finite relative clause, defining or non-defining."""
    for head_index, clause in syntax.clauses.items():
        is_relative = syntax.relations[head_index] in ("acl:relcl", "advcl:relcl") and clause.tense
        if is_relative and (match := _match_relative_clause(syntax, clause)):
            yield match


def _match_relative_clause(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    noun_index, start_index = syntax.heads[clause.head], syntax.find_phrase_start(clause.head)
    if start_index < noun_index:
        return None
    candidate_indices = range(
        start_index, min(start_index + MAX_PRONOUN_OFFSET + 1, clause.verbs[0])
    )
    pronoun_index = next(
        (index for index in candidate_indices if syntax.words[index] in RELATIVE_WORDS), None
    )
    if pronoun_index is None:
        # A clause with no pronoun ("the man I met") must directly follow its noun. Otherwise it is
        # usually a parser error.
        subject_index = syntax.find_child(clause.head, *SUBJECT_RELATIONS)
        if (
            subject_index is None
            or start_index != noun_index + 1
            or syntax.tags[start_index].startswith(("W", "IN"))
        ):
            return None
        return make_match("defining-relative", (subject_index, *clause.verbs))
    if syntax.words[start_index - 1] not in CLAUSE_SEPARATORS:
        return make_match("defining-relative", (pronoun_index, *clause.verbs))
    if syntax.words[pronoun_index] == "that":
        return None
    return make_match("non-defining-relative", (pronoun_index, *clause.verbs))


def find_existential_clauses(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each existential "there" with a form of "be"."""
    for index, tag in enumerate(syntax.tags):
        clause = syntax.clauses.get(syntax.heads[index]) if tag == "EX" else None
        if clause and syntax.lemmas[clause.verbs[-1]] == "be":
            yield make_match("there-is", (index, *clause.verbs))


def find_question_tags(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each auxiliary and pronoun between a comma and a question mark."""
    for end_index, word in enumerate(syntax.words):
        if word != "?":
            continue
        for comma_index in (end_index - 3, end_index - 4):
            if comma_index < 2 or syntax.words[comma_index] != ",":
                continue
            subject_words = [
                tag_word
                for tag_word in syntax.words[comma_index + 2 : end_index]
                if tag_word not in ("n't", "not")
            ]
            if (
                syntax.lemmas[comma_index + 1] in QUESTION_TAG_VERBS
                and len(subject_words) == 1
                and subject_words[0] in QUESTION_TAG_SUBJECTS
            ):
                yield make_match("question-tag", range(comma_index + 1, end_index))
