"""Contract tests that every English parser backend must pass."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.core.segmentation import split_blocks
from tests.scoring.engine.languages.english.parsers.trees import assert_well_formed

VOCABULARY = """
    the a dog Amina dogs saw is was been made to of and but that who very old quickly
    didn't it's won't well-known Dr. U.S. 4.50 £ % Zoë 猫 🙂 . , ! ? ; : ( ) " ' - — … _ [1]
"""
TOKENS = [*VOCABULARY.split(), "\n"]
SEPARATORS = [" ", " ", ""]
TEXTS = st.lists(st.tuples(st.sampled_from(TOKENS), st.sampled_from(SEPARATORS)), max_size=40).map(
    lambda pairs: "".join(token + separator for token, separator in pairs)
)


@pytest.mark.parametrize(
    ("text", "word_count", "sentence_count"),
    [
        ("Our neighbour Dr. Okafor paid £4.50 for the bus to St. Albans. She was home.", 15, 2),
        ("Stop! Look left. Look right. Now cross the road.", 9, 4),
        ("The ferry left early.Nobody was on board.", 8, 2),
        ("Pool rules\n\n- Take a shower first\n- Walk near the water\n\nIt closes at nine.", 14, 4),
        ("I didn’t know they’re closed, and she couldn’t phone.", 9, 1),
        ("She waited—nobody came—and went home.", 7, 1),
        ("A well-known chef opened it.", 5, 1),
        ("Welcome!", 1, 1),
        ("?! ...", 0, 0),
        ("", 0, 0),
    ],
)
def test_parse_texts_counts_words_and_sentences(backend_parser, text, word_count, sentence_count):
    (document,) = backend_parser.parse_texts([text])
    assert (len(document.words), len(document.sentences)) == (word_count, sentence_count)


def test_parse_texts_normalizes_typography(backend_parser):
    ascii_document, *variant_documents = backend_parser.parse_texts(
        [
            '"It\'s late -- go," she said... We left in 1990-95.',
            "“It’s late—go,” she said… We left in 1990–95.",
            "«It´s late – go,» she\u00a0said. . .  We left in 1990‑95.\r\n",
            "``It's late - go,'' she said... We left in 1990-95.",
        ]
    )
    assert variant_documents == [ascii_document] * 3


def test_parse_texts_groups_sentences_by_text_across_batches(backend_parser, monkeypatch):
    monkeypatch.setattr(backend_parser, "batch_character_count", 20)
    texts = ["Tom left. Mei stayed.\nIt rained.", "", "We sang.", "...", "He slept. So did I."]
    assert [
        [sentence.text for sentence in document.sentences]
        for document in backend_parser.parse_texts(texts)
    ] == [
        ["Tom left.", "Mei stayed.", "It rained."],
        [],
        ["We sang."],
        [],
        ["He slept.", "So did I."],
    ]


@given(TEXTS)
def test_parse_texts_returns_well_formed_trees_and_preserves_text(backend_parser, text):
    (document,) = backend_parser.parse_texts([text])
    assert_well_formed(document)
    expected_texts = [sentence for block in split_blocks(text) for sentence in block]
    assert [sentence.text for sentence in document.sentences] == expected_texts
