"""Tests word matching, and the Sentence, Document and Phrase types."""

import pytest

from scoring.engine.core.document import ROOT, WORD_PATTERN, Document, Phrase, Sentence, Token


def make_sentence(*token_texts):
    tokens = (
        Token(text.strip(), "", "X", "XX", ROOT, "dep", "", text.endswith(" "))
        for text in token_texts
    )
    return Sentence(tuple(tokens), Phrase("FRAG", tuple(range(len(token_texts)))))


@pytest.mark.parametrize(
    "word",
    [
        "didn't",
        "mother-in-law",
        "R&D",
        "4.50",
        "1,000,000",
        "9:30",
        "U.S",
        "Ph.D",
        "Zoë",
        "bbc.co.uk",
        "https://example.org/a?b=1",
        "amina@example.org",
    ],
)
def test_word_pattern_matches_compound_as_one_word(word):
    assert WORD_PATTERN.findall(f"({word}).") == [word]


def test_word_pattern_splits_at_punctuation():
    assert WORD_PATTERN.findall("tea,coffee -- and/or ___ ...") == ["tea", "coffee", "and", "or"]


def test_sentence_words_include_all_overlapping_tokens():
    words = make_sentence("A ", "well", "-", "known ", "chef ", "did", "n't", ".").words
    assert [(word.text, len(word.tokens)) for word in words] == [
        ("A", 1),
        ("well-known", 3),
        ("chef", 1),
        ("didn't", 2),
    ]


def test_document_lists_words_and_tokens_in_order():
    document = Document((make_sentence("Stop", "!"), make_sentence("Look ", "left", ".")))
    assert [word.text for word in document.words] == ["Stop", "Look", "left"]
    assert [token.text for token in document.tokens] == ["Stop", "!", "Look", "left", "."]


def test_iter_phrases_yields_each_phrase_with_depth():
    tree = Phrase("S", (Phrase("NP", (0,)), Phrase("VP", (1, Phrase("NP", (2,))))))
    labels_and_depths = sorted((phrase.label, depth) for phrase, depth in tree.iter_phrases())
    assert labels_and_depths == [("NP", 2), ("NP", 3), ("S", 1), ("VP", 2)]


def test_iter_phrases_handles_depth_beyond_recursion_limit():
    tree = Phrase("NP", (0,))
    for _ in range(2_000):
        tree = Phrase("NP", (tree,))
    assert max(depth for _, depth in tree.iter_phrases()) == 2_001


def test_sentence_tree_is_built_once_on_first_access():
    tree = Phrase("FRAG", (0,))
    pending_trees = [tree]
    lazy_sentence = Sentence(make_sentence("Hello").tokens, pending_trees.pop)
    assert lazy_sentence.words
    assert pending_trees
    assert (lazy_sentence.tree, lazy_sentence.tree) == (tree, tree)
