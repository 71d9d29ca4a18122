"""Tests for parsing bracketed Penn Treebank trees."""

import pytest

from scoring.engine.languages.english.parsers.treebank import read_tree
from tests.scoring.engine.languages.english.parsers.trees import format_brackets


@pytest.mark.parametrize(
    ("source", "expected_tree"),
    [
        ("(ROOT (S (NP-SBJ=1 (PRP We)) (VP (VBD ran)) (. .)))", "(S (NP 0) (VP 1) 2)"),
        ("(ROOT (NP (NML (NN fish) (NN market)) (NN stall)))", "(NP 0 1 2)"),
        ("( (PRN (-LRB- -LRB-) (NP (CD 1 000)) (-RRB- -RRB-)))", "(PRN 0 (NP 1) 2)"),
        ("(ROOT (NP (NN Tea)) (. !))", "(FRAG (NP 0) 1)"),
        ("(ROOT (UH Hi))", "(FRAG 0)"),
    ],
)
def test_read_tree_keeps_only_labels_common_to_both_parsers(source, expected_tree):
    assert format_brackets(read_tree(source), "012") == expected_tree
