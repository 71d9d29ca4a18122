"""Finds subject-auxiliary inversion in statements: "never have I", "had I known", "such was"."""

import re
from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import (
    SUBJECT_RELATIONS,
    SentenceSyntax,
    make_match,
)

FINITE_AUXILIARIES = make_word_set(
    "am are can could did do does had has have is may might must shall should was were will would"
)
CONDITIONAL_AUXILIARIES = make_word_set("had should were")
SUBJECT_PRONOUNS = make_word_set("he i she they we")
# These patterns match the space-separated words between the clause start and the auxiliary.
NEGATIVE_ADVERBIAL_PATTERN = re.compile(
    r"(?:never|rarely|seldom|hardly|scarcely|nowhere)(?: (?:before|again|once|ever|else|yet))?"
    r"|barely|little|nor|neither|not (?:only|once)|no (?:sooner|longer)"
    r"|(?:at|by|in|on|under) no \w+"
    r"|only (?:later|now|rarely|recently|then|thus)"
    r"|(?:never|nowhere) (?:before|in|since) .+|not (?:since|till|until) .+"
    r"|only (?:after|at|by|if|in|on|once|through|when|with) .+"
)
DEGREE_PHRASE_PATTERN = re.compile(r"such|so (?!far|too|now|then|why|how|what|where|who)\w+")


def find_inversions(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each negative, conditional or so/such inversion outside a question."""
    for index, word in enumerate(syntax.words):
        if word not in FINITE_AUXILIARIES or "?" in syntax.words[index:]:
            continue
        if (subject_index := _find_inverted_subject(syntax, index)) is None:
            continue
        if _is_inverted_condition(syntax, index):
            yield make_match("inversion", (index, subject_index))
        elif (start_index := _find_fronted_phrase_start(syntax, index)) is not None:
            yield make_match("inversion", (*range(start_index, index + 1), subject_index))


def _find_fronted_phrase_start(syntax: SentenceSyntax, auxiliary_index: int) -> int | None:
    """Return the first index of the phrase that inverts `auxiliary_index`, or None."""
    for start_index in filter(syntax.is_clause_start, range(auxiliary_index)):
        phrase = " ".join(syntax.words[start_index:auxiliary_index])
        if DEGREE_PHRASE_PATTERN.fullmatch(phrase) and "that" in syntax.words[auxiliary_index:]:
            return start_index
        # A short response ("neither do I") is a separate, easier grammar point.
        is_short_response = syntax.get_word(auxiliary_index + 2) in ("", ".", "!", ",")
        if NEGATIVE_ADVERBIAL_PATTERN.fullmatch(phrase) and not is_short_response:
            return start_index
    return None


def _find_inverted_subject(syntax: SentenceSyntax, auxiliary_index: int) -> int | None:
    """Return the index of the subject if its phrase directly follows `auxiliary_index`."""
    next_index = auxiliary_index + 1
    if syntax.get_word(next_index) in SUBJECT_PRONOUNS or syntax.get_tag(next_index) == "EX":
        return next_index
    # The parser takes the "such" of "such was the storm" for the subject.
    if syntax.get_word(auxiliary_index - 1) == "such" and syntax.get_tag(next_index) in (
        "DT",
        "PRP$",
    ):
        return syntax.heads[next_index] if syntax.heads[next_index] > next_index else next_index
    subject_index = syntax.find_child(syntax.get_clause_head(auxiliary_index), *SUBJECT_RELATIONS)
    if subject_index is None or syntax.find_phrase_start(subject_index) != next_index:
        return None
    return subject_index


def _is_inverted_condition(syntax: SentenceSyntax, index: int) -> bool:
    """Return whether a condition without "if" starts at `index`: "should you need help"."""
    if syntax.words[index] not in CONDITIONAL_AUXILIARIES:
        return False
    head_index = syntax.get_clause_head(index)
    if syntax.relations[head_index] == "advcl":
        return syntax.find_phrase_start(head_index) == index
    # The parser often takes an initial condition for the main clause.
    return index == 0 and "," in syntax.words and syntax.words[-1] in (".", "!")
