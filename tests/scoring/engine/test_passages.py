"""Tests for selecting a text's hardest sentences."""

import pytest

from scoring.engine.passages import find_hardest_sentences
from scoring.engine.spans import SentenceSpan

PROSE = "We will see you at the station."


@pytest.mark.parametrize(
    "line",
    [
        "Dear esteemed colleagues and distinguished benefactors:",
        "With heartfelt felicitations and kindest regards, Marco.",
        "Bartholomew Featherstonehaugh, Director of Undergraduate Admissions.",
        "Your obedient and perpetually indebted servant,",
    ],
)
def test_greeting_or_signature_is_not_a_hardest_sentence(line):
    prose = SentenceSpan(0, len(PROSE), 7, difficulty=1)
    salutation = SentenceSpan(len(PROSE), len(PROSE + line), 7, difficulty=6)
    assert find_hardest_sentences(PROSE + line, [prose] * 9 + [salutation]) == [prose]
