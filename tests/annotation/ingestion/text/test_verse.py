"""Tests that verse, glossaries and gaps keep their lines. All texts are model-written."""

import pytest

from annotation.ingestion.text.normalization import normalize_text

WRAPPED_PARAGRAPH = "The class sang this song at the end of the\nyear. Everybody liked it."


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(
            [
                "Hello, hello! How are you today",
                "Come along and sing with me",
                "and we can dance all afternoon",
                "Clap your hands and stamp your feet",
            ],
            id="capitals",
        ),
        pytest.param(
            [
                "the little boat is sailing home,",
                "the wind is blowing very hard,",
                "my father waves his yellow hat,",
                "and mother calls us in for tea.",
            ],
            id="pauses",
        ),
        pytest.param(
            [
                "I like to play out in the sun",
                "my little dog can jump and run",
                "we go together down the hill",
                "and never want to stand still.",
            ],
            id="rhymes",
        ),
        pytest.param(
            [
                "this is the way we wash our face",
                "this is the way we comb our hair",
                "this is the way we brush our teeth",
                "early on a cold Monday morning.",
            ],
            id="refrain",
        ),
        pytest.param(
            [
                "I wake up when the sky is grey",
                "my brother makes a pot of tea",
                "we carry bags along the road",
                "a bus comes slowly round the hill",
                "our friends are waiting by the gate",
                "some birds fly high above the school",
                "then teacher rings her little bell",
                "so everybody runs inside.",
            ],
            id="phrase-breaks",
        ),
        pytest.param(
            [
                "ferry – a boat for passengers.",
                "dawn – the first light of a day",
                "bay – a wide inlet.",
            ],
            id="glossary",
        ),
    ],
)
def test_normalize_text_preserves_lines(lines):
    assert normalize_text("\n".join(lines)).split("\n") == lines


def test_normalize_text_preserves_gap_lines_beside_wrapped_prose():
    gap_lines = (
        "She ______ to school every day by bus\nThey ______ football in the big park\n_______"
    )
    text = f"{WRAPPED_PARAGRAPH}\n\n{gap_lines}"
    assert normalize_text(text) == text.replace("the\nyear", "the year")
