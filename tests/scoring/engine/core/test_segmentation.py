"""Tests the splitting of a text into sentence blocks."""

import pytest

from scoring.engine.core.segmentation import (
    MAX_BLOCK_SENTENCE_COUNT,
    MAX_SENTENCE_LENGTH,
    split_blocks,
)


@pytest.mark.parametrize("marker", ["- ", "* ", "• ", "•", "– ", "—", "1. ", "12) ", "(a) ", "## "])
def test_split_blocks_removes_list_marker(marker):
    assert split_blocks(f"{marker}Take a shower") == [["Take a shower"]]


@pytest.mark.parametrize(
    ("line", "sentence_count"),
    [
        ("We went 1. ______ London and 12.____ Paris.", 1),
        ("We went 1. .......... the shop. It was shut.", 2),
        ("She was 12. Nobody knew.", 2),
        ("We won 🎉🎉 It was fun ❤️ I slept", 3),
        ("I ❤ Paris and the 🐶 next door", 1),
    ],
)
def test_split_blocks_handles_numbered_gaps_and_emoji(line, sentence_count):
    assert len(split_blocks(line)[0]) == sentence_count


def test_split_blocks_keeps_minus_sign():
    assert split_blocks("-5 is cold") == [["-5 is cold"]]


def test_split_blocks_drops_lines_without_words():
    assert split_blocks("One\r\n\r\n* * *\n______\nTwo") == [["One"], ["Two"]]


def test_split_blocks_shortens_underscore_sequence():
    assert split_blocks("Name" + "_" * 500 + " here") == [["Name____ here"]]


def test_split_blocks_splits_long_sentence_between_words():
    (block,) = split_blocks("again " * 1_000)
    assert max(map(len, block)) <= MAX_SENTENCE_LENGTH
    assert " ".join(block).split() == ["again"] * 1_000


def test_split_blocks_limits_sentence_count_per_block():
    blocks = split_blocks("The ferry left early. " * 50_000)
    assert max(map(len, blocks)) == MAX_BLOCK_SENTENCE_COUNT
    assert sum(map(len, blocks)) == 50_000
