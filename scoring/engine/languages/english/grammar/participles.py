"""Finds adverbial participle clauses: "walking home, she saw a fox"."""

from collections.abc import Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import SentenceSyntax

# These participles function as prepositions, conjunctions or discourse markers.
LEXICALIZED_PARTICIPLES = make_word_set(
    """
    according assuming barring based compared concerning considering depending excluding following
    given granted including owing provided providing regarding said speaking supposing
    """
)


def find_participle_clauses(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield a match for each participle that starts an adverbial clause set off by a comma."""
    for head_index, clause in syntax.clauses.items():
        participle_index = clause.verbs[0]
        if (
            syntax.relations[head_index] != "advcl"
            or syntax.tags[participle_index] not in ("VBG", "VBN")
            or syntax.words[participle_index] in LEXICALIZED_PARTICIPLES
        ):
            continue
        start_index = participle_index
        while syntax.get_tag(start_index - 1) == "RB":  # "not knowing", "slowly turning"
            start_index -= 1
        main_index = syntax.heads[head_index]
        if head_index < main_index:
            is_set_off = (
                syntax.is_clause_start(start_index) and "," in syntax.words[head_index:main_index]
            )
        else:
            is_set_off = syntax.get_word(start_index - 1) == ","
        if (
            is_set_off
            and syntax.find_phrase_start(head_index) >= start_index
            and _is_finite_or_main_clause(syntax, main_index)
        ):
            yield Match("participle-clause", clause.verbs)


def _is_finite_or_main_clause(syntax: SentenceSyntax, head_index: int) -> bool:
    """Return False for a non-finite clause, after which an -ing form is usually a listed gerund."""
    clause = syntax.clauses.get(head_index)
    return clause is not None and (bool(clause.tense) or syntax.relations[head_index] == "root")
