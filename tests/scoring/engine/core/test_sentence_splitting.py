"""Tests English sentence splitting. In each case, "|" marks an expected boundary."""

import pytest

from scoring.engine.core.sentence_splitting import split_sentences


@pytest.mark.parametrize(
    "line",
    [
        "Stop! | Look left. | Is it safe? | Now cross.",
        "Mrs. Okafor met Prof. Lee and J. K. Smith at St. Mary's. | They talked.",
        "She moved to the U.S. | The move was hard.",
        "The U.S. Senate met at 9 a.m. Monday.",
        "We left at 6 p.m. | Tom stayed.",
        "He lives on Baker St. | It is busy.",
        "Bring fruit, e.g. Spanish oranges, pears etc. and a knife.",
        "Bring pens, paper, etc. | Lunch is free.",
        "See Fig. 3 on p. 12 of No. 5.",
        "He said no. | Amina agreed.",
        "It costs £4.50. | 20 people paid.",
        "So am I. | Tom is not.",
        '"Where is it?" she asked. | "Here!" Tom shouted. | "Good." | She sat down.',
        '"Why?" | Tom said, "I do not know."',
        "It rained. | (We had no coats.) | We ran.",
        "They sold 900 (!) Italian cakes.",
        "Well... maybe. | Wait... | Nobody came.",
        "He was born in Leeds.[1] [2] | He left at six.",
        "the ferry left. | nobody came. | why? | it rained.",
        "IV. Results",
        "Write to Amina.Okafor@example.org or see www.Example.org today.",
    ],
)
def test_split_sentences_finds_expected_boundaries(line):
    assert list(split_sentences(line.replace(" | ", " "))) == line.split(" | ")


@pytest.mark.parametrize(
    "line", ["It left.|Nobody came.", "Why?|I ran.", 'He said "go."|We went.', "Ask Dr.Okafor."]
)
def test_split_sentences_handles_missing_space_after_terminator(line):
    assert list(split_sentences(line.replace("|", ""))) == line.split("|")
