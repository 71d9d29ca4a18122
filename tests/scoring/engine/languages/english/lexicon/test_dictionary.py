"""Tests for the English `Dictionary`."""

import pytest

from scoring.engine.core.vocabulary import Sense
from scoring.engine.languages.english.lexicon.dictionary import EnglishDictionary


@pytest.mark.parametrize(
    ("headword", "surface_form", "expected"),
    [
        ("analyse", "analyzing", "analyze"),
        ("analyse", "analysing", "analyse"),
        ("amphitheatre", "amphitheaters", "amphitheater"),
        ("beat about the bush", "beating around the bush", "beat around the bush"),
        ("beat about the bush", "beating about the bush", "beat about the bush"),
        ("go", "went", "go"),
    ],
)
def test_get_spelling_returns_variant_that_text_uses(headword, surface_form, expected):
    assert EnglishDictionary().get_spelling(headword, surface_form) == expected


@pytest.mark.parametrize(
    ("substitute", "pos", "inflection", "expected"),
    [
        ("take turns", "VERB", "VBD", "took turns"),
        ("would like", "VERB", "VBZ", "would like"),
        ("children", "NOUN", "NNS", "children"),
        ("ideas", "NOUN", "NNS", "ideas"),
        ("clothes", "NOUN", "NNS", "clothes"),
        ("set of rules", "NOUN", "NNS", "sets of rules"),
    ],
)
def test_list_substitutes_inflects_only_base_forms(substitute, pos, inflection, expected):
    sense = Sense(6.0, "a definition", (substitute,), "an example")
    assert EnglishDictionary().list_substitutes(sense, pos, inflection) == [expected]
