"""The proportion of words in each word class, case, verb form and relation.

These features are not in the Russian readability paper. Their stored keys end in "_share".
"""

from collections.abc import Callable
from typing import NamedTuple

from scoring.engine.core.document import Document, Token
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.languages.russian.constructions import has_morphology, is_full_participle
from scoring.engine.languages.russian.word_frequency import count_syllables, is_vocabulary

ABSTRACT_NOUN_SUFFIXES = ("ость", "ние", "тие", "ство", "ция", "изм")


class TokenCategory(NamedTuple):
    """A display name, and a predicate for the tokens that the feature counts."""

    name: str
    includes: Callable[[Token], bool]


def _make_pos_category(name: str, *tags: str) -> TokenCategory:
    return TokenCategory(name, lambda token: token.pos in tags)


def _make_morphology_category(name: str, *features: str) -> TokenCategory:
    return TokenCategory(name, lambda token: has_morphology(token, *features))


def _make_lemma_category(name: str, *lemmas: str) -> TokenCategory:
    return TokenCategory(name, lambda token: token.lemma in lemmas)


def _make_relation_category(name: str, *relations: str) -> TokenCategory:
    return TokenCategory(name, lambda token: token.relation.partition(":")[0] in relations)


WORD_CATEGORIES = {
    "noun": _make_pos_category("nouns", "NOUN"),
    "name": _make_pos_category("names", "PROPN"),
    "verb": _make_pos_category("verbs", "VERB"),
    "auxiliary": _make_pos_category("auxiliaries", "AUX"),
    "adjective": _make_pos_category("adjectives", "ADJ"),
    "adverb": _make_pos_category("adverbs", "ADV"),
    "pronoun": _make_pos_category("pronouns", "PRON"),
    "determiner": _make_pos_category("determiners", "DET"),
    "numeral": _make_pos_category("numerals", "NUM"),
    "preposition": _make_pos_category("prepositions", "ADP"),
    "coordinator": _make_pos_category("coordinating conjunctions", "CCONJ"),
    "subordinator": _make_pos_category("subordinating conjunctions", "SCONJ"),
    "particle": _make_pos_category("particles", "PART"),
    "nominative": _make_morphology_category("words in the nominative", "Case=Nom"),
    "genitive": _make_morphology_category("words in the genitive", "Case=Gen"),
    "dative": _make_morphology_category("words in the dative", "Case=Dat"),
    "accusative": _make_morphology_category("words in the accusative", "Case=Acc"),
    "instrumental": _make_morphology_category("words in the instrumental", "Case=Ins"),
    "prepositional": _make_morphology_category("words in the prepositional", "Case=Loc"),
    "plural": _make_morphology_category("plurals", "Number=Plur"),
    "neuter": _make_morphology_category("neuters", "Gender=Neut"),
    "past": _make_morphology_category("verbs in the past", "VerbForm=Fin", "Tense=Past"),
    "present": _make_morphology_category("verbs in the present", "VerbForm=Fin", "Tense=Pres"),
    "future": _make_morphology_category("verbs in the future", "Tense=Fut"),
    "perfective": _make_morphology_category("perfective verbs", "Aspect=Perf"),
    "imperative": _make_morphology_category("imperatives", "Mood=Imp"),
    "infinitive": _make_morphology_category("infinitives", "VerbForm=Inf"),
    "converb": _make_morphology_category("adverbial participles", "VerbForm=Conv"),
    "participle": TokenCategory("full participles", is_full_participle),
    "passive": _make_morphology_category("passive participles", "Voice=Pass"),
    "short_form": _make_morphology_category("short adjectives and participles", "Variant=Short"),
    "comparative": _make_morphology_category("comparatives", "Degree=Cmp"),
    "reflexive": TokenCategory(
        "reflexive verbs", lambda token: token.pos == "VERB" and token.lemma.endswith("ся")
    ),
    "abstract": TokenCategory(
        "abstract nouns",
        lambda token: token.pos == "NOUN" and token.lemma.endswith(ABSTRACT_NOUN_SUFFIXES),
    ),
    "long_word": TokenCategory(
        "long words", lambda token: is_vocabulary(token) and count_syllables(token.text) >= 4
    ),
    "first_person": _make_lemma_category("“я” and “мы”", "я", "мы", "мой", "наш"),
    "third_person": _make_lemma_category("“он” and “они”", "он", "она", "оно", "они"),
    "relative": _make_lemma_category("“который”", "который"),
    "conditional": _make_lemma_category("“бы” and “если”", "бы", "если"),
    "negation": _make_lemma_category("“не” and “ни”", "не", "ни"),
}
RELATION_CATEGORIES = {
    "subject": _make_relation_category("subjects", "nsubj"),
    "object": _make_relation_category("objects", "obj", "iobj"),
    "oblique": _make_relation_category("obliques", "obl"),
    "noun_attribute": _make_relation_category("nouns that modify a noun", "nmod"),
    "attributive_clause": _make_relation_category("attributive clauses", "acl"),
    "adverbial_clause": _make_relation_category("adverbial clauses", "advcl"),
    "complement_clause": _make_relation_category("complement clauses", "ccomp", "xcomp", "csubj"),
    "conjunct": _make_relation_category("conjuncts", "conj"),
    "aside": _make_relation_category("asides", "parataxis"),
    "fixed": _make_relation_category("fixed expressions", "fixed"),
}


FEATURES = tuple(
    Feature(
        f"ru_{key}_share",
        f"Share of {category.name}",
        family,
        in_paper=False,
        depends_on_parser=True,
    )
    for family, categories in (
        (FeatureFamily.VOCABULARY, WORD_CATEGORIES),
        (FeatureFamily.SYNTAX, RELATION_CATEGORIES),
    )
    for key, category in categories.items()
)


def compute_features(document: Document) -> FeatureValues:
    words = [token for token in document.tokens if token.pos != "PUNCT"]
    return {
        f"ru_{key}_share": compute_ratio(sum(map(category.includes, words)), len(words))
        for key, category in (WORD_CATEGORIES | RELATION_CATEGORIES).items()
    }
