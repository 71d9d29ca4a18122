"""Tests for the headword and level of a word in a sentence."""

import pytest


@pytest.mark.parametrize(
    ("text", "words", "expected_headword", "expected_pos"),
    [
        ("Many species live here.", "species", "species", "NOUN"),
        ("He hates politics.", "politics", "politics", "NOUN"),
        ("My trousers are wet.", "trousers", "trousers", "NOUN"),
        ("She wears jeans.", "jeans", "jeans", "NOUN"),
        ("She folded her arms.", "arms", "arm", "NOUN"),
        ("His deceased wife was rich.", "deceased", "deceased", "ADJ"),
        ("We met at a cafe.", "cafe", "café", "NOUN"),
        ("My neighbors traveled a lot.", "neighbors", "neighbour", "NOUN"),
        ("My neighbors traveled a lot.", "traveled", "travel", "VERB"),
        ("They organized a party.", "organized", "organise", "VERB"),
        ("The children were staring at me.", "children", "child", "NOUN"),
        ("The children were staring at me.", "staring", "stare", "VERB"),
        ("She found a coin.", "found", "find", "VERB"),
        ("They plan to found a school.", "found", "found", "VERB"),
        ("I can't swim.", "ca n't", "can", "AUX"),
        ("The teacher's bag is red.", "teacher", "teacher", "NOUN"),
        ("It is a well-known song.", "well - known", "well-known", "ADJ"),
        ("It is an oil-rich country.", "rich", "rich", "ADJ"),
        ("They re-embarked at noon.", "re - embarked", "re-embark", "VERB"),
        ("We saw two zqxvolps.", "zqxvolps", "zqxvolp", "NOUN"),
        ("She has two ex-bosses.", "ex - bosses", "ex-boss", "NOUN"),
        ("We must co-operate.", "co - operate", "cooperate", "VERB"),
        ("She is a teacher.", "is", "be", "VERB"),
        ("It isn't cold.", "is n't", "be", "VERB"),
        ("She is running.", "is", "be", "AUX"),
        ("She lost her keys.", "her", "her", "DET"),
        ("I'm gonna win.", "gon na", "gonna", "AUX"),
        ("Dear Noor,\nPlease come.", "Dear", "dear", "ADJ"),
        ("Some left, but the others stayed.", "others", "other", "PRON"),
        ("She looked out and saw him.", "out", "out", "ADV"),
        ("Thanks for your email!", "Thanks", "thanks", "INTJ"),
    ],
)
def test_word_gets_its_headword(find_items, text, words, expected_headword, expected_pos):
    item = dict(find_items(text))[words]
    assert (item.headword, item.pos) == (expected_headword, expected_pos)


@pytest.mark.parametrize(
    ("text", "word", "min_level", "max_level"),
    [
        ("The café has wifi.", "café", 1, 2),
        ("The café has wifi.", "wifi", 1, 2),
        ("The next shop is near.", "next", 1, 2),
        ("The next shop is near.", "near", 1, 2),
        ("Do not wake him.", "wake", 1, 2),
        ("I want more tea.", "more", 1, 2),
        ("A friendly man lent me a laptop.", "friendly", 1, 2),
        ("A friendly man lent me a laptop.", "laptop", 1, 2),
        ("That view is not tenable.", "tenable", 5, 6),
        ("There is an inherent risk.", "inherent", 4, 5),
        ("The plan came to fruition.", "fruition", 5, 6),
        ("They say it is late.", "say", 1, 1),
        ("Workers want a bigger say.", "say", 4, 5),
        ("The tree fell.", "fell", 1, 2),
        ("They want to fell the tree.", "fell", 5, 6),
    ],
)
def test_word_gets_its_level(find_items, text, word, min_level, max_level):
    assert min_level - 0.5 <= dict(find_items(text))[word].value < max_level + 0.5


def test_numbers_symbols_and_addresses_are_not_items(find_items):
    items = find_items("Pay $40 or two % to tom@example.org at https://example.org now.")
    assert [words for words, _ in items] == ["Pay", "or", "to", "at", "now"]
