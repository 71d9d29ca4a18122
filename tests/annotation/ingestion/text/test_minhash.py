"""Tests for near-duplicate detection."""

import random

import pytest
from wordfreq import top_n_list

from annotation.ingestion.text.minhash import are_near_duplicates, compute_minhash_keys
from tests.annotation.ingestion.helpers import RUSSIAN_TEXT

WORDS = top_n_list("en", 2000)


def generate_words(seed, word_count=300):
    """Return `word_count` random English words with a Zipf distribution."""
    weights = [1 / rank for rank in range(1, 2001)]
    return random.Random(seed).choices(WORDS, weights, k=word_count)


@pytest.mark.parametrize(
    "edit_words",
    [
        lambda words: [
            "changed" if index % 100 == 50 else word for index, word in enumerate(words)
        ],
        lambda words: ["A new heading\n\n", *words, "\n\nFrom The Daily Paper, with thanks."],
        lambda words: words[:100] + words[130:],
        lambda words: [word.upper().replace("'", "’") + ",\n" for word in words],
    ],
    ids=["words changed", "heading and credit", "paragraph removed", "typography"],
)
def test_compute_minhash_keys_gives_near_duplicates_common_key(edit_words):
    for seed in range(40):
        original_text = " ".join(generate_words(seed))
        edited_text = " ".join(edit_words(generate_words(seed)))
        assert set(compute_minhash_keys(original_text)) & set(compute_minhash_keys(edited_text))
        assert are_near_duplicates(original_text, edited_text)


def test_compute_minhash_keys_gives_unrelated_texts_distinct_keys():
    keys = [
        key for seed in range(300) for key in compute_minhash_keys(" ".join(generate_words(seed)))
    ]
    assert len(set(keys)) == len(keys) == 300 * 8
    assert all(-(2**63) <= key < 2**63 for key in keys)


def test_are_near_duplicates_is_false_for_quotation():
    assert not are_near_duplicates(
        " ".join(generate_words(1)), " ".join(generate_words(1)[:80] + generate_words(2))
    )


def test_compute_minhash_keys_is_empty_for_text_shorter_than_shingle():
    assert compute_minhash_keys("Welcome!") == ()
    assert not are_near_duplicates("", "Welcome!")


def test_compute_minhash_keys_matches_stored_values():
    assert compute_minhash_keys("One morning the fox went") == (
        -6415723441098085490,
        3751815761123490845,
    )


def test_compute_minhash_keys_ignores_russian_stress_marks():
    stressed_text = RUSSIAN_TEXT.replace("о", "о\u0301").replace("ё", "е")
    assert compute_minhash_keys(stressed_text) == compute_minhash_keys(RUSSIAN_TEXT)
