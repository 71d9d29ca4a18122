"""Finds English grammar patterns in a sentence's dependency tree."""

from scoring.engine.core.document import Sentence, memoize_on_instance
from scoring.engine.core.patterns import Match
from scoring.engine.languages.english.grammar.clauses import get_syntax
from scoring.engine.languages.english.grammar.clefts import find_clefts
from scoring.engine.languages.english.grammar.comparison import find_comparisons
from scoring.engine.languages.english.grammar.complements import find_complements
from scoring.engine.languages.english.grammar.conditionals import find_conditionals
from scoring.engine.languages.english.grammar.inversion import find_inversions
from scoring.engine.languages.english.grammar.participles import find_participle_clauses
from scoring.engine.languages.english.grammar.structures import (
    find_existential_clauses,
    find_question_tags,
    find_relative_clauses,
)
from scoring.engine.languages.english.grammar.syllabus import GRAMMAR_PATTERNS, PATTERNS
from scoring.engine.languages.english.grammar.tenses import find_verb_forms

__all__ = ["GRAMMAR_PATTERNS", "PATTERNS", "find_patterns"]

GRAMMAR_FINDERS = (
    find_verb_forms,
    find_complements,
    find_conditionals,
    find_relative_clauses,
    find_existential_clauses,
    find_question_tags,
    find_comparisons,
    find_inversions,
    find_clefts,
    find_participle_clauses,
)


@memoize_on_instance
def find_patterns(sentence: Sentence) -> list[Match]:
    """Return the pattern matches in `sentence`, sorted by token indices.

    Matches may overlap: "was given up" is a past simple and a passive.
    """
    syntax = get_syntax(sentence)
    matches = [match for finder in GRAMMAR_FINDERS for match in finder(syntax)]
    return sorted(matches, key=lambda match: match.tokens)
