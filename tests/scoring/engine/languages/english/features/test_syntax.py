"""Tests for the word tag, phrase tag and tree depth features."""

import pytest

from scoring.engine.languages.english.features.syntax import compute_features, compute_tree_features
from scoring.engine.languages.english.features.tagsets import PHRASE_TAGS, WORD_TAGS
from scoring.engine.languages.english.parsers.treebank import read_tree
from tests.scoring.engine.languages.english.features.helpers import make_document

TREES = [
    # 4 phrases: S, NP, VP, ADVP. The deepest path is S > VP > ADVP: 3.
    read_tree("(ROOT (S (NP (NNS Cats)) (VP (VBP sleep) (ADVP (RB often))) (. .)))"),
    # 10 phrases: 2 S, 3 NP, 2 VP, SBAR, ADJP, PP. S > VP > SBAR > S > VP > ADJP > PP > NP: 8.
    read_tree(
        """(ROOT (S (NP (PRP She)) (VP (VBD said) (SBAR (IN that) (S (NP (PRP he))
           (VP (VBD was) (ADJP (JJ afraid) (PP (IN of) (NP (NNS dogs)))))))) (. .)))"""
    ),
]
EXPECTED_PHRASE_COUNTS = {
    "S": 3,
    "NP": 4,
    "VP": 3,
    "ADVP": 1,
    "SBAR": 1,
    "ADJP": 1,
    "PP": 1,
}  # total: 14


def test_phrase_tag_features_are_proportions_of_all_phrases():
    values = compute_tree_features(TREES)
    proportions = {tag: values[f"phrase_{tag}"] for tag in PHRASE_TAGS}
    assert proportions == {tag: EXPECTED_PHRASE_COUNTS.get(tag, 0) / 14 for tag in PHRASE_TAGS}


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("distinct_phrase_tags", 7),
        ("max_depth", 8),
        ("average_depth", (3 + 8) / 2),
        ("phrases_per_sentence", (4 + 10) / 2),
    ],
)
def test_tree_feature_matches_expected_value(key, expected):
    assert compute_tree_features(TREES)[key] == expected


def test_word_tag_proportions_exclude_punctuation():
    values = compute_features(make_document("The/DT cat/NN saw/VBD a/DT dog/NN ./.", "Run/VB !/."))
    expected_counts = {"DT": 2, "NN": 2, "VBD": 1, "VB": 1}  # total: 6
    proportions = {tag: values[f"tag_{tag}"] for tag in WORD_TAGS}
    assert proportions == {tag: expected_counts.get(tag, 0) / 6 for tag in WORD_TAGS}
    assert values["distinct_word_tags"] == 4
