"""Tests for English inflection and its inverse."""

import pytest

from scoring.engine.languages.english.lexicon.inflection import inflect_phrase, list_base_forms


@pytest.mark.parametrize(
    ("word", "tag", "expected_form"),
    [
        ("box", "NNS", "boxes"),
        ("city", "NNS", "cities"),
        ("child", "NNS", "children"),
        ("try", "VBZ", "tries"),
        ("go", "VBZ", "goes"),
        ("stop", "VBD", "stopped"),
        ("admit", "VBD", "admitted"),
        ("visit", "VBD", "visited"),
        ("take", "VBN", "taken"),
        ("die", "VBG", "dying"),
        ("agree", "VBG", "agreeing"),
        ("hope", "VBG", "hoping"),
        ("big", "JJR", "bigger"),
        ("happy", "JJS", "happiest"),
        ("good", "JJR", "better"),
    ],
)
def test_inflection_round_trips(word, tag, expected_form):
    assert inflect_phrase(word, tag) == expected_form
    assert (word, tag) in list_base_forms(expected_form)


@pytest.mark.parametrize(
    ("phrase", "tag", "expected_form"),
    [
        ("give up", "VBD", "gave up"),
        ("police officer", "NNS", "police officers"),
        ("point of view", "NNS", "points of view"),
        ("careful", "JJR", "more careful"),
        ("quickly", "RBR", "more quickly"),
        ("early", "RBR", "earlier"),
        ("stylish", "JJS", "most stylish"),
        ("shy", "JJS", "shyest"),
        ("give up", "", "give up"),
    ],
)
def test_inflect_phrase_changes_only_the_head(phrase, tag, expected_form):
    assert inflect_phrase(phrase, tag) == expected_form


def test_list_base_forms_omits_a_base_that_inflects_differently():
    assert ("hop", "VBG") not in list_base_forms("hoping")
