"""Rejects a phrase whose context violates its entry's constraints, which exclude literal uses."""

from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import SentenceSyntax
from scoring.engine.languages.english.lexicon.constraints import parse_constraint
from scoring.engine.languages.english.lexicon.entries import Entry
from scoring.engine.languages.english.vocabulary.phrase_syntax import PREPOSITION_RELATIONS
from scoring.engine.languages.english.vocabulary.phrase_trie import Candidate

LEMMAS_BY_CLASS = {
    "PERSON": make_word_set(
        """
        anyone boy brother child colleague daughter dad everyone family father friend girl he her
        him husband i kid man me mother mum neighbor neighbour parent people person she sister
        someone son student teacher them they us we wife woman you
        """
    ),
    "PLACE": make_word_set(
        """
        air area bank bathroom beach bed bedroom bridge building bush cave chair city corridor
        country desert door field floor forest garden gate grass ground hall hill hole home house
        island jungle kitchen lake land mountain ocean office park path pond pool river road rock
        roof room sea shop shore side sky stair store street table town track tree tunnel valley
        village wall water window wood yard
        """
    ),
}


def meets_constraints(syntax: SentenceSyntax, candidate: Candidate, entry: Entry) -> bool:
    for role, is_negated, values in map(parse_constraint, entry.constraints):
        labels = _list_labels(syntax, _find_role_index(syntax, candidate, role))
        if values.isdisjoint(labels) != is_negated:
            return False
    return True


def _find_role_index(syntax: SentenceSyntax, candidate: Candidate, role: str) -> int | None:
    """Return the index of the token with `role`, or None if the sentence has no such token."""
    first_index, last_index = candidate.tokens[0], candidate.tokens[-1]
    if role in ("previous", "next"):
        index = first_index - 1 if role == "previous" else last_index + 1
        return index if syntax.get_word(index) else None
    if role == "subject":
        is_conjunct = syntax.relations[first_index] == "conj"
        if is_conjunct and not syntax.has_child(first_index, "nsubj"):
            return syntax.find_child(syntax.heads[first_index], "nsubj")
        return syntax.find_child(first_index, "nsubj")
    if candidate.inner_object is not None:
        return candidate.inner_object
    if syntax.relations[last_index] in PREPOSITION_RELATIONS:
        return syntax.heads[last_index]
    return syntax.find_child(first_index, "obj", "nsubj:pass")


def _list_labels(syntax: SentenceSyntax, index: int | None) -> list[str]:
    """Return each constraint value that matches the token at `index`."""
    if index is None:
        return ["NONE"]
    word, lemma = syntax.words[index], syntax.lemmas[index].lower()
    if not word[-1].isalnum():
        return ["NONE", word]
    classes = (name for name, lemmas in LEMMAS_BY_CLASS.items() if lemma in lemmas)
    return [word, lemma, syntax.tags[index], *classes]
