"""Tests for the readability formulas and their input counts."""

import pytest

from scoring.engine.languages.english.features.readability import FEATURES, compute_features
from tests.scoring.engine.languages.english.features.helpers import make_document

#                 The cat sat on a mat | The government abandoned negotiations yesterday | sum
# syllables        1   1   1  1  1  1  |  1      3          3          5           3     | 21
# letters          3   3   3  2  1  3  |  3     10          9         12           9     | 58
# not Dale-Chall                       |                    x          x                 |  2
# complex                              |                    x          x                 |  2
# 11 words in 2 sentences; 4 have three or more syllables, and the same 4 seven or more letters.
DOCUMENT = make_document(
    "The/DT cat/NN sat/VBD/sit on/IN a/DT mat/NN ./.",
    "The/DT government/NN abandoned/VBD/abandon negotiations/NNS/negotiation yesterday/NN ./.",
)
EXPECTED_VALUES = {
    "flesch": 39.743,  # 206.835 - 1.015 * 5.5 - 84.6 * 21/11 = 206.835 - 5.583 - 161.509
    "flesch_kincaid": 9.082,  # 0.39 * 5.5 + 11.8 * 21/11 - 15.59 = 2.145 + 22.527 - 15.59
    "fog": 9.473,  # 0.4 * (5.5 + 100 * 2/11) = 0.4 * 23.682
    "ari": 6.155,  # 4.71 * 58/11 + 0.5 * 5.5 - 21.43 = 24.835 + 2.75 - 21.43
    "smog": 11.208,  # 1.043 * sqrt(4 * 30/2) + 3.1291 = 8.079 + 3.129
    "coleman_liau": 9.822,  # 0.0588 * 527.27 - 0.296 * 18.18 - 15.8 = 31.004 - 5.382 - 15.8
    "lix": 41.864,  # 5.5 + 100 * 4/11
    "dale_chall": 6.780,  # 0.1579 * 18.18 + 0.0496 * 5.5 + 3.6365 = 2.871 + 0.273 + 3.636
    "words_per_sentence": 11 / 2,
    "syllables_per_word": 21 / 11,
    "letters_per_word": 58 / 11,
    "complex_word_share": 2 / 11,
    "polysyllable_share": 4 / 11,
    "long_word_share": 4 / 11,
    "unfamiliar_word_share": 2 / 11,
    "words": 11,
    "sentences": 2,
    "syllables": 21,
    "letters": 58,
    "complex_words": 2,
}


@pytest.mark.parametrize("key", [feature.key for feature in FEATURES])
def test_readability_feature_matches_expected_value(key):
    assert compute_features(DOCUMENT)[key] == pytest.approx(EXPECTED_VALUES[key], abs=0.001)


def test_dale_chall_has_no_adjustment_at_five_percent_unfamiliar():
    document = make_document("cat/NN " * 19 + "glacier/NN")
    # 0.1579 * 5 + 0.0496 * 20 = 0.7895 + 0.992
    assert compute_features(document)["dale_chall"] == pytest.approx(1.7815)


@pytest.mark.parametrize("word", ["hypothesis/NN", "committee/NN", "dedicated/VBD/dedicate"])
def test_complex_words_includes_unfamiliar_three_syllable_stem(word):
    assert compute_features(make_document(word))["complex_words"] == 1


@pytest.mark.parametrize(
    "word",
    [
        pytest.param("Nairobi/NNP", id="a proper noun"),
        pytest.param("yesterday/NN", id="a familiar word"),
        pytest.param("families/NNS/family", id="a form of a familiar word"),
        pytest.param("afterthought/NN", id="a compound"),
        pytest.param("well-educated/JJ", id="a hyphenated compound"),
        pytest.param("disputed/VBD/dispute", id="-ed"),
        pytest.param("disputing/VBG/dispute", id="-ing"),
        pytest.param("expenses/NNS/expense", id="-es"),
    ],
)
def test_complex_words_excludes_exempt_polysyllables(word):
    values = compute_features(make_document(word))
    assert (values["polysyllable_share"], values["complex_words"]) == (1, 0)


def test_contraction_counts_as_one_familiar_word(parse_text):
    values = compute_features(parse_text("She didn't go."))
    assert (values["words"], values["letters"], values["unfamiliar_word_share"]) == (3, 10, 0)
