"""Finds patterns governed by specific verbs: going to, have to, enjoy doing, said that, wish."""

from collections.abc import Callable, Iterator

from scoring.engine.core.patterns import Match
from scoring.engine.core.word_sets import make_word_set
from scoring.engine.languages.english.grammar.clauses import (
    PARTICIPLE_TAGS,
    SUBJECT_RELATIONS,
    Clause,
    SentenceSyntax,
    make_match,
)

INFINITIVE_COMPLEMENT_VERBS = make_word_set(
    """
    afford agree aim appear arrange attempt beg begin cease choose claim consent continue dare
    decide demand deserve desire determine endeavor endeavour expect fail forget hate help hesitate
    hope intend learn like long love manage mean need neglect offer plan prefer prepare pretend
    proceed promise propose refuse regret remember resolve seek seem start strive struggle swear
    tend threaten try volunteer vow want wish
    """
)
GERUND_COMPLEMENT_VERBS = make_word_set(
    """
    admit advise appreciate avoid begin cease consider continue delay deny discuss dislike dread
    enjoy fancy finish forget hate help imagine involve keep like love mention mind miss postpone
    practice practise prefer quit recall recommend regret remember resent resist risk start stop
    suggest try
    """
)
STATEMENT_REPORTING_VERBS = make_word_set(
    """
    add admit announce answer argue ask assure claim complain confess declare deny explain inform
    inquire enquire insist mention promise remark remind reply report say state tell warn
    """
)
COMMAND_REPORTING_VERBS = make_word_set("advise ask beg instruct order remind tell urge warn")
DIRECT_SPEECH_PUNCTUATION = frozenset({'"', "'", ":"})

type ClauseMatcher = Callable[[SentenceSyntax, Clause], Match | None]


def find_complements(syntax: SentenceSyntax) -> Iterator[Match]:
    """Yield the matches of the matchers registered for each clause's main verb."""
    for head_index, clause in syntax.clauses.items():
        if head_index not in clause.verbs:  # a nominal predicate, as in "it was no use to beg"
            continue
        for matcher in MATCHERS_BY_LEMMA.get(syntax.lemmas[head_index], ()):
            if match := matcher(syntax, clause):
                yield match


def find_semi_modal_key(syntax: SentenceSyntax, clause: Clause) -> str | None:
    """Return "going-to", "used-to" or "have-to" if `clause` has that semi-modal, else None."""
    head_index = clause.head
    if syntax.get_word(head_index + 1) not in ("to", "na", "ta") or not _find_infinitive_indices(
        syntax, head_index
    ):
        return None
    word = syntax.words[head_index]
    if word in ("going", "gon") and clause.is_continuous and clause.tense in ("present", "past"):
        return "going-to"
    if syntax.lemmas[head_index] == "use" and clause.tense == "past":
        return "used-to" if _is_past_habit(syntax, clause) else None
    if syntax.lemmas[head_index] == "have" or (word == "got" and clause.is_perfect):
        return "have-to"
    return None


def _is_past_habit(syntax: SentenceSyntax, clause: Clause) -> bool:
    """Return whether "used to" in `clause` is a semi-modal, and not "use" with a purpose."""
    verb_index = clause.head
    if auxiliaries := [syntax.words[index] for index in clause.verbs if index != verb_index]:
        return auxiliaries == ["did"]
    subject_index = syntax.find_child(verb_index, *SUBJECT_RELATIONS)
    if subject_index is None and syntax.relations[verb_index] != "conj":
        return syntax.get_tag(verb_index - 1).startswith("NN")  # a subject that the parser missed
    if subject_index is None:
        # "He came early and used to stay", but not "it was dried and used to make tea".
        first_conjunct = syntax.clauses.get(syntax.heads[verb_index])
        return (
            first_conjunct is not None
            and first_conjunct.tense == "past"
            and not first_conjunct.is_passive
        )
    # An unpaired comma starts a reduced relative clause: "drumlines, used to catch sharks".
    if (
        syntax.get_word(verb_index - 1) == ","
        and "," not in syntax.words[subject_index : verb_index - 1]
    ):
        return False
    return not _has_relativized_object(syntax, verb_index, subject_index)


def _has_relativized_object(syntax: SentenceSyntax, verb_index: int, subject_index: int) -> bool:
    """Return True for "the knife she used to cut bread", and False for "a man I used to know"."""
    if syntax.relations[verb_index] != "acl:relcl" or syntax.tags[subject_index][0] == "W":
        return False
    # "Where" and "in which" are adverbials, so "used" cannot have the noun as its object.
    if syntax.tags[syntax.find_phrase_start(verb_index)] in ("WRB", "IN"):
        return False
    infinitive_index = _find_infinitive_indices(syntax, verb_index)[-1]
    return any(
        syntax.relations[index] == "obj" and index > infinitive_index
        for index in syntax.children[infinitive_index]
    )


def _find_infinitive_indices(syntax: SentenceSyntax, verb_index: int) -> tuple[int, ...]:
    """Return the indices of "to" and its verb after `verb_index`, ignoring adverbs, or `()`."""
    to_index = syntax.skip_adverbs(verb_index)
    infinitive_index = syntax.skip_adverbs(to_index)
    return (
        (to_index, infinitive_index)
        if syntax.get_tag(to_index) == "TO" and syntax.get_tag(infinitive_index) == "VB"
        else ()
    )


def _match_semi_modal(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    key = find_semi_modal_key(syntax, clause)
    return (
        make_match(key, clause.verbs + _find_infinitive_indices(syntax, clause.head))
        if key
        else None
    )


def _match_verb_with_infinitive(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    infinitive_indices = _find_infinitive_indices(syntax, clause.head)
    if (
        not infinitive_indices
        or clause.is_passive
        or syntax.relations[clause.head] in ("acl", "amod")
    ):
        return None
    return make_match("verb-infinitive", (clause.head, *infinitive_indices))


def _match_verb_with_gerund(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    next_index = syntax.skip_adverbs(clause.head)
    if syntax.get_tag(next_index) != "VBG" or clause.is_passive:
        return None
    if syntax.relations[next_index] in ("amod", "compound"):
        return None
    return Match("verb-ing", (clause.head, next_index))


def _match_reported_statement(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    verb_index = clause.head
    reported_clause = syntax.find_dependent_clause(verb_index, "ccomp")
    if (
        not reported_clause
        or not reported_clause.tense
        or not syntax.has_child(reported_clause.head, *SUBJECT_RELATIONS)
    ):
        return None
    if not _is_reporting_clause(syntax, clause):
        return None
    start_index = syntax.find_phrase_start(reported_clause.head)
    if start_index < verb_index or not DIRECT_SPEECH_PUNCTUATION.isdisjoint(
        syntax.words[verb_index : reported_clause.verbs[0]]
    ):
        return None
    complementizer_indices = (
        (start_index,) if syntax.words[start_index] in ("that", "if", "whether") else ()
    )
    # A comma indicates direct speech, even without quotation marks.
    if not complementizer_indices and "," in syntax.words[verb_index:start_index]:
        return None
    return make_match(
        "reported-speech", (verb_index, *complementizer_indices, *reported_clause.verbs)
    )


def _is_reporting_clause(syntax: SentenceSyntax, clause: Clause) -> bool:
    """Return whether `clause` reports speech, as "she says" does.

    Performatives ("I promise"), infinitives ("it is hard to say") and imperatives ("tell me") do
    not.
    """
    if syntax.tags[clause.head] == "VB":
        return clause.tense == "past"
    subject_index = syntax.find_child(clause.head, "nsubj")
    return (
        clause.tense != "present"
        or subject_index is None
        or syntax.words[subject_index] not in ("i", "we")
    )


def _match_reported_command(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    verb_index = clause.head
    command_clause = syntax.find_dependent_clause(verb_index, "xcomp")
    if (
        not command_clause
        or not syntax.has_child(verb_index, "obj", "iobj")
        or clause.tense != "past"
    ):
        return None
    to_index = syntax.find_child(command_clause.head, "mark")
    if to_index is None or syntax.tags[to_index] != "TO":
        return None
    return make_match("reported-speech", (verb_index, to_index, *command_clause.verbs))


def _match_wish(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    complement_clause = syntax.find_dependent_clause(clause.head, "ccomp")
    if complement_clause and (
        complement_clause.tense == "past" or complement_clause.modal in ("would", "could", "might")
    ):
        return make_match("wish", (clause.head, *complement_clause.verbs))
    return None


def _match_causative(syntax: SentenceSyntax, clause: Clause) -> Match | None:
    verb_index = clause.head
    object_index = syntax.find_child(verb_index, "obj")
    participle_clause = syntax.find_dependent_clause(verb_index, "xcomp", "ccomp")
    if (
        object_index is None
        or not participle_clause
        or not verb_index < object_index < participle_clause.head
        or len(participle_clause.verbs) > 1
    ):
        return None
    # The tagger mislabels "cut" in "had my hair cut" as an infinitive.
    is_participle = (
        syntax.tags[participle_clause.head] in PARTICIPLE_TAGS
        or syntax.words[participle_clause.head] == "cut"
    )
    if not is_participle or syntax.has_child(
        participle_clause.head, "obj", "mark", *SUBJECT_RELATIONS
    ):
        return None
    first_object_word = syntax.words[syntax.find_phrase_start(object_index)]
    if syntax.words[participle_clause.head] == "left" or first_object_word in ("no", "nothing"):
        return None
    return Match("causative", (verb_index, participle_clause.head))


VERBS_BY_MATCHER: dict[ClauseMatcher, frozenset[str]] = {
    _match_semi_modal: make_word_set("get go have use"),
    _match_verb_with_infinitive: INFINITIVE_COMPLEMENT_VERBS,
    _match_verb_with_gerund: GERUND_COMPLEMENT_VERBS,
    _match_reported_statement: STATEMENT_REPORTING_VERBS,
    _match_reported_command: COMMAND_REPORTING_VERBS,
    _match_wish: make_word_set("wish"),
    _match_causative: make_word_set("get have"),
}
MATCHERS_BY_LEMMA = {
    lemma: [matcher for matcher, verbs in VERBS_BY_MATCHER.items() if lemma in verbs]
    for lemma in frozenset().union(*VERBS_BY_MATCHER.values())
}
