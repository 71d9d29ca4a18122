"""Tests the Russian syntactic features on fixed dependency trees."""

import pytest

from scoring.engine.languages.russian.features import syntax
from tests.scoring.engine.languages.russian.helpers import make_annotated_document

# 14 words. Heads: мальчик, читающий, купил, хлеб, сыр, возвращаясь, стемнело. The deepest word is
# at depth 4: купил > мальчик > читающий > книгу.
LONG_SENTENCE = """
Маленький ADJ 2 amod
мальчик NOUN 7 nsubj
, PUNCT 4 punct
читающий VERB 2 acl VerbForm=Part
книгу NOUN 4 obj
, PUNCT 4 punct
купил VERB 0 root VerbForm=Fin
хлеб NOUN 7 obj
, PUNCT 10 punct
молоко NOUN 8 conj
и CCONJ 12 cc
сыр NOUN 8 conj
, PUNCT 14 punct
возвращаясь VERB 7 advcl VerbForm=Conv
домой ADV 14 advmod
, PUNCT 19 punct
когда SCONJ 19 mark
уже ADV 19 advmod
стемнело VERB 7 advcl VerbForm=Fin
. PUNCT 7 punct
"""
SHORT_SENTENCE = "Кот NOUN 2 nsubj\nспит VERB 0 root VerbForm=Fin\n. PUNCT 2 punct"
EXPECTED_VALUES = {
    "ru_leaves": 7,  # маленький, книгу, молоко, и, домой, когда, уже
    "ru_paths": 7,
    "ru_average_path": 14 / 7,
    "ru_longest_path": 4,
    "ru_noun_modifiers": 2 / 5,
    "ru_participials": 1,
    "ru_chains": 1,
    "ru_chain_length": 3,
    "ru_adverbial_participles": 1,
    "ru_subordinate_clauses": 1,
    "ru_verb_dependents": (1 + 4 + 1 + 2) / 4,
}


@pytest.mark.parametrize("key", [feature.key for feature in syntax.FEATURES])
def test_syntax_feature_matches_expected_value(key):
    assert syntax.compute_features(make_annotated_document(LONG_SENTENCE))[key] == pytest.approx(
        EXPECTED_VALUES[key]
    )


def test_syntax_features_are_averaged_over_sentences():
    values = syntax.compute_features(make_annotated_document(LONG_SENTENCE, SHORT_SENTENCE))
    assert (values["ru_leaves"], values["ru_longest_path"], values["ru_chains"]) == (4, 3, 0.5)


def test_leaves_and_heads_are_counted_separately():
    values = syntax.compute_features(
        make_annotated_document("Кот NOUN 2 nsubj\nест VERB 0 root\nрыбу NOUN 2 obj")
    )
    assert (values["ru_leaves"], values["ru_paths"], values["ru_average_path"]) == (2, 1, 1.5)


def test_participials_exclude_bare_and_short_participles():
    sentence = """
    Разбитое VERB 2 amod VerbForm=Part
    окно NOUN 3 nsubj:pass
    закрыто VERB 0 root VerbForm=Part Variant=Short
    фанерой NOUN 3 obl
    """
    assert syntax.compute_features(make_annotated_document(sentence))["ru_participials"] == 0


def test_nested_conjuncts_form_one_chain():
    values = syntax.compute_features(
        make_annotated_document("раз NUM 0 root\nдва NUM 1 conj\nтри NUM 2 conj")
    )
    assert (values["ru_chains"], values["ru_chain_length"]) == (1, 3)


def test_subordinate_clauses_exclude_bare_infinitive():
    document = make_annotated_document("Нужно ADJ 0 root\nидти VERB 1 csubj VerbForm=Inf")
    assert syntax.compute_features(document)["ru_subordinate_clauses"] == 0
