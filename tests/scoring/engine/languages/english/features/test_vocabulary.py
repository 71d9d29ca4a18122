"""Tests for the frequency bin, type-token ratio and entity features."""

from itertools import islice, product
from string import ascii_lowercase

import pytest

from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.languages.english.features.vocabulary import FREQUENCY_BINS, compute_features
from tests.scoring.engine.languages.english.features.helpers import make_document

# aaaa, aaab, ...: the word of rank n is RANKED_WORDS[n - 1].
RANKED_WORDS = ["".join(letters) for letters in islice(product(ascii_lowercase, repeat=4), 20_001)]
RANKS = WordRanks(RANKED_WORDS)


def get_nonzero_bins(values):
    return {key: values[key] for key in FREQUENCY_BINS if values[key]}


@pytest.mark.parametrize(
    ("rank", "expected"),
    [
        (1_000, "rank_to_1000"),
        (1_001, "rank_to_2000"),
        (3_000, "rank_to_3000"),
        (3_001, "rank_to_5000"),
        (10_000, "rank_to_10000"),
        (20_000, "rank_to_20000"),
        (20_001, "rank_beyond"),
    ],
)
def test_frequency_bin_matches_word_rank(rank, expected):
    document = make_document(f"{RANKED_WORDS[rank - 1]}/NN")
    assert get_nonzero_bins(compute_features(document, RANKS)) == {expected: 1}


def test_frequency_bins_exclude_proper_nouns_and_numbers():
    document = make_document(
        f"Aaaa/NN aaaa/NN {RANKED_WORDS[1500]}/NN zebra/NN Nairobi/NNP 42/CD ./."
    )
    expected = {"rank_to_1000": 2 / 4, "rank_to_2000": 1 / 4, "rank_unknown": 1 / 4}
    assert get_nonzero_bins(compute_features(document, RANKS)) == expected


def test_frequency_bin_uses_lemma_rank_if_more_frequent():
    document = make_document(f"{RANKED_WORDS[9000]}/NNS/aaaa")
    assert get_nonzero_bins(compute_features(document, RANKS)) == {"rank_to_1000": 1}


def test_type_token_ratio_ignores_case_and_punctuation():
    document = make_document("The/DT cat/NN saw/VBD the/DT other/JJ cat/NN ./.")
    assert compute_features(document, RANKS)["type_token_ratio"] == 4 / 6  # the, cat, saw, other


def test_entity_share_counts_each_word_of_entity():
    document = make_document("She/PRP left/VBD New/NNP/New/GPE York/NNP/York/GPE quickly/RB ./.")
    assert compute_features(document, RANKS)["entity_share"] == 2 / 5
