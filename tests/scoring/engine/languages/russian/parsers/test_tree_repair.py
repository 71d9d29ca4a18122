"""Tests the conversion of arbitrary dependency arcs into a tree."""

from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.engine.core.document import ROOT, Token
from scoring.engine.languages.russian.parsers.tree_repair import repair_tree
from tests.scoring.engine.languages.russian.helpers import (
    EASY_TEXT,
    HARD_TEXT,
    make_annotated_document,
    parse_russian,
)

TOKEN_STRATEGY = st.builds(
    lambda pos, head, relation: Token("а", "а", pos, "", head, relation, "", True),
    st.sampled_from(["NOUN", "VERB", "PUNCT"]),
    st.integers(-2, 12),
    st.sampled_from(["root", "conj", "obj"]),
)


def assert_is_tree(tokens):
    (root,) = (token for token in tokens if token.head == ROOT)
    assert [token for token in tokens if token.relation == "root"] == [root]
    for token in tokens:
        for _ in tokens:
            token = token if token is root else tokens[token.head]
        assert token is root
    words = [token for token in tokens if token.pos != "PUNCT"]
    assert all(word is root or tokens[word.head].pos != "PUNCT" for word in words)


@settings(max_examples=300)
@given(st.lists(TOKEN_STRATEGY, min_size=1, max_size=12))
def test_repair_tree_returns_tree_and_is_idempotent(tokens):
    repaired_tokens = repair_tree(tokens)
    assert_is_tree(repaired_tokens)
    assert repair_tree(repaired_tokens) == repaired_tokens


@given(
    st.lists(
        st.sampled_from([*f"{EASY_TEXT} {HARD_TEXT}".split(), "—", "«", "7", "ok", "_"]),
        max_size=40,
    )
)
def test_parser_output_is_always_a_tree(words):
    for sentence in parse_russian(" ".join(words)).sentences:
        assert_is_tree(sentence.tokens)


def test_repair_tree_breaks_cycle_at_verb_and_keeps_other_arcs():
    tokens = make_annotated_document(
        "Мама NOUN 2 nsubj\nмыла VERB 1 acl VerbForm=Fin\nраму NOUN 2 obj"
    ).tokens
    assert [(token.head, token.relation) for token in repair_tree(tokens)] == [
        (1, "nsubj"),
        (-1, "root"),
        (1, "obj"),
    ]


def test_repair_tree_attaches_second_root_as_parataxis():
    tokens = make_annotated_document("Стой VERB 0 root\nкрикнул VERB 0 root").tokens
    assert [(token.head, token.relation) for token in repair_tree(tokens)] == [
        (ROOT, "root"),
        (0, "parataxis"),
    ]
