"""Rejects a phrase whose words are adjacent by accident, according to the parse."""

from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import SentenceSyntax
from scoring.engine.languages.english.lexicon.entries import Entry
from scoring.engine.languages.english.vocabulary.phrase_trie import (
    HYPHEN_TAG,
    OBJECT_SLOTS,
    Candidate,
)

PREMODIFIER_RELATIONS = frozenset(
    {"amod", "case", "compound", "det", "det:predet", "nmod:poss", "nummod"}
)
PREPOSITION_RELATIONS = ("case", "mark")
PREPOSITION_TAGS = ("IN", "TO", "RP")
# Unlike "on" or "over", these prepositions are never adverb particles.
NON_PARTICLES = make_word_set("after against as at for from into of to towards with")
TIME_PREPOSITIONS = make_word_set("after at before by for in on")
TIME_NOUNS = make_word_set(
    """
    afternoon century day decade evening hour minute moment month morning night second time week
    weekend while year monday tuesday wednesday thursday friday saturday sunday january february
    march april may june july august september october november december
    """
)
RELATIVE_PRONOUNS = ("that", "which", "who")


def get_inflectable_index(candidate: Candidate, entry: Entry) -> int | None:
    """Return the index of the only token that may be inflected, or None if there is none."""
    return {"VERB": candidate.tokens[0], "NOUN": candidate.tokens[-1]}.get(entry.pos)


def is_phrase_use(syntax: SentenceSyntax, candidate: Candidate, entry: Entry) -> bool:
    """Return whether the parse supports reading the tokens of `candidate` as `entry`."""
    first_index, last_index = candidate.tokens[0], candidate.tokens[-1]
    if candidate.inflected_tokens not in ((), (get_inflectable_index(candidate, entry),)):
        return False
    if HYPHEN_TAG in (syntax.get_tag(first_index - 1), syntax.get_tag(last_index + 1)):
        return False
    if candidate.inner_object is not None and syntax.tags[last_index - 1] == HYPHEN_TAG:
        return False  # "call it a cover-up"
    if HYPHEN_TAG in syntax.tags[first_index:last_index] and candidate.inner_object is None:
        return entry.pos in ("ADJ", "ADV", "NOUN", "PRON")
    if entry.pos in ("ADP", "VERB") and _is_infinitive_marker(syntax, last_index):
        return False
    match entry.pos:
        case "VERB":
            return _is_verb_use(syntax, candidate, entry)
        case "NOUN":
            return _is_noun_use(syntax, candidate)
        case "ADJ" | "ADV" | "PRON":
            return not _is_inside_noun_phrase(syntax, candidate)
        case "INTJ":
            return _is_interjection_use(syntax, candidate)
    return True


def _is_infinitive_marker(syntax: SentenceSyntax, index: int) -> bool:
    return syntax.tags[index] == "TO" and syntax.get_tag(syntax.skip_adverbs(index)) == "VB"


def _is_noun_use(syntax: SentenceSyntax, candidate: Candidate) -> bool:
    """Return False for "the price tags along", and for "he was running water into the bath"."""
    first_index, last_index = candidate.tokens[0], candidate.tokens[-1]
    is_verb_with_object = syntax.find_child(first_index, "obj") == last_index and syntax.has_child(
        first_index, "nsubj", "aux"
    )
    return not is_verb_with_object and syntax.tags[last_index] not in ("VB", "VBD", "VBP", "VBZ")


def _is_interjection_use(syntax: SentenceSyntax, candidate: Candidate) -> bool:
    """Return False for "a good morning" and for "you know the answer"."""
    first_index, next_index = candidate.tokens[0], candidate.tokens[-1] + 1
    return (syntax.is_clause_start(first_index) or syntax.tags[first_index - 1] == "UH") and (
        not syntax.get_word(next_index).isalpha()
        or syntax.tags[next_index] in ("IN", "NNP", "RB", "UH")
    )


def _is_inside_noun_phrase(syntax: SentenceSyntax, candidate: Candidate) -> bool:
    """Return True for "at all" in "at all levels", and for "in a way" in "in a way that helps"."""
    last_index = candidate.tokens[-1]
    if syntax.tags[last_index] in PREPOSITION_TAGS:
        return False
    if syntax.tags[last_index].startswith("NN") and (
        syntax.get_word(last_index + 1) == "of" or syntax.has_child(last_index, "acl:relcl")
    ):
        return True
    return any(
        syntax.heads[index] > last_index and syntax.relations[index] in PREMODIFIER_RELATIONS
        for index in candidate.tokens
    )


def _is_verb_use(syntax: SentenceSyntax, candidate: Candidate, entry: Entry) -> bool:
    verb_index, last_index = candidate.tokens[0], candidate.tokens[-1]
    if not syntax.tags[verb_index].startswith("VB") or syntax.relations[verb_index] == "amod":
        return False
    words = candidate.key.split()
    is_transitive = words[1] in OBJECT_SLOTS
    if is_transitive and not (
        candidate.inner_object is not None
        or _may_have_object(syntax, verb_index)
        or syntax.get_tag(last_index + 1) == "WP"  # "figure out what to do"
    ):
        return False
    if entry.kind != "phrasal-verb":
        # The last word must not depend on a later one, as in "take part payment".
        return syntax.tags[last_index] in PREPOSITION_TAGS or syntax.heads[last_index] < last_index
    if words[-1] in OBJECT_SLOTS:
        return _is_prepositional_verb_use(syntax, candidate)
    if words[-1] in NON_PARTICLES or len(candidate.tokens) > 2:  # "talk someone into"
        return candidate.inner_object is not None or _is_passive(syntax, verb_index)
    return _is_particle(syntax, verb_index, last_index) and (
        is_transitive
        or not (syntax.has_child(verb_index, "obj") or _is_passive(syntax, verb_index))
    )


def _is_particle(syntax: SentenceSyntax, verb_index: int, index: int) -> bool:
    """Return False for "up" in "ran up the hill", and for "out" in "took it out of the box"."""
    if syntax.relations[index] in PREPOSITION_RELATIONS or syntax.get_word(index + 1) == "of":
        return False
    if syntax.has_child(index, "conj"):  # "jumped up and down"
        return False
    object_index = syntax.find_child(verb_index, "obj")
    if object_index is not None and syntax.lemmas[object_index] in ("step", "way"):
        return False  # "took a step back"
    # In "went back home", parsers attach "back" to "home".
    return syntax.heads[index] == verb_index or (
        index == verb_index + 1 and syntax.words[index] == "back"
    )


def _is_prepositional_verb_use(syntax: SentenceSyntax, candidate: Candidate) -> bool:
    """Return False for "was made for children" and for "called on Monday"."""
    verb_index, preposition_index = candidate.tokens[0], candidate.tokens[-1]
    if syntax.relations[preposition_index] not in PREPOSITION_RELATIONS:
        # The preposition is stranded ("was looked after"), or is parsed as a particle.
        return _may_have_object(syntax, verb_index)
    object_index = syntax.heads[preposition_index]
    is_time = syntax.words[preposition_index] in TIME_PREPOSITIONS and (
        syntax.lemmas[object_index].lower() in TIME_NOUNS or syntax.tags[object_index] == "CD"
    )
    is_adjunct = is_time or _is_passive(syntax, verb_index) or syntax.has_child(verb_index, "obj")
    return len(candidate.tokens) > 2 or not is_adjunct


def _is_passive(syntax: SentenceSyntax, verb_index: int) -> bool:
    """Return whether the verb is passive, with or without an auxiliary."""
    clause = syntax.clauses.get(verb_index)
    if clause and clause.is_passive:
        return True
    return (
        syntax.tags[verb_index] == "VBN"
        and syntax.relations[verb_index] in ("acl", "advcl")
        and (not syntax.has_child(verb_index, "aux", "nsubj"))
    )


def _may_have_object(syntax: SentenceSyntax, verb_index: int) -> bool:
    """Return whether the verb has an object, even one that its clause moves or omits."""
    if syntax.has_child(verb_index, "obj", "ccomp") or _is_passive(syntax, verb_index):
        return True
    if syntax.relations[verb_index] == "acl:relcl":  # "the offer I turned down"
        subject_index = syntax.find_child(verb_index, "nsubj")
        return subject_index is None or syntax.words[subject_index] not in RELATIVE_PRONOUNS
    # "a child to look after", "what are you looking for?"
    is_infinitive_modifier = (
        syntax.relations[verb_index] == "acl" and syntax.tags[verb_index] == "VB"
    )
    return is_infinitive_modifier or "WP" in syntax.tags[:verb_index]
