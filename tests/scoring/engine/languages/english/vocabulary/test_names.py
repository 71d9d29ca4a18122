"""Tests that names are set aside, and other capitalized words are not."""

import pytest


@pytest.mark.parametrize(
    ("text", "expected_words"),
    [
        ("Hi Lina,\nThanks for your letter.\nLove,\nNoor", ["Hi", "Thanks", "Love"]),
        ("Dear Grace,\nPlease come.\nRegards,\nRose", ["Dear", "Please", "Regards"]),
        ("Marco likes Dutch cheese and Asian food.", []),
        ("Mark came late. We waited for Mark.", ["We"]),
        ("On Monday I watched TV.", ["On", "Monday", "I", "TV"]),
        ('She said, "Reluctance is natural."', ["She", "Reluctance"]),
        ("Drought Threatens Harvest in Kenya", ["Drought", "Threatens", "Harvest"]),
        ("KEEP THE GATE SHUT", ["KEEP", "THE", "GATE", "SHUT"]),
        ("We crossed the Pacific Ocean.", ["We"]),
        ("Scientists at NASA agree.", ["Scientists"]),
        ("Sorry, Daisy.", ["Sorry"]),
    ],
)
def test_only_capitalized_words_that_are_not_names_are_items(find_items, text, expected_words):
    first_words = [words.split()[0] for words, _ in find_items(text)]
    assert [word for word in first_words if word[0].isupper()] == expected_words
