"""Tests for the spaCy parser's lemmas, parts of speech, entities and edge cases."""

import pytest

from tests.scoring.engine.languages.english.parsers.trees import assert_well_formed


def test_parser_lowercases_lemmas_except_proper_nouns(parse_text):
    document = parse_text("Amina visited Nairobi. Her sisters carried the biggest baskets.")
    lemmas = " ".join(token.lemma for token in document.tokens)
    assert lemmas == "Amina visit Nairobi . her sister carry the big basket ."


@pytest.mark.parametrize(
    ("text", "expected_lemmas"),
    [
        ("I didn't know they're closed", "i do not know they be closed"),
        ("We won't go and you can't stay", "we will not go and you can not stay"),
        ("She's working", "she be work"),
        ("She's been working", "she have be work"),
        ("He'd like tea", "he would like tea"),
        ("He'd forgotten it", "he have forget it"),
        ("Children read comics", "child read comic"),
    ],
)
def test_parser_lemmatises_contractions_and_irregular_forms(parse_text, text, expected_lemmas):
    assert " ".join(token.lemma for token in parse_text(text).tokens) == expected_lemmas


def test_parser_assigns_universal_pos_tags(parse_text):
    tokens = parse_text("There is a dog that is not asleep because it has eaten.").tokens
    assert " ".join(token.pos for token in tokens) == (
        "PRON VERB DET NOUN PRON AUX PART ADJ SCONJ PRON AUX VERB PUNCT"
    )


def test_parser_sets_token_entity_types(parse_text):
    tokens = parse_text("Maria Lopez lives in Spain.").tokens
    assert [token.entity for token in tokens] == ["PERSON", "PERSON", "", "", "GPE", ""]


def test_parser_tags_date_entity_without_proper_noun_or_number(parse_text):
    tokens = parse_text("We slept. It rained yesterday.").tokens
    assert [(token.text, token.entity) for token in tokens if token.entity] == [
        ("yesterday", "DATE")
    ]


def test_include_entities_false_changes_only_entities(parser, parse_text):
    text = "Maria Lopez left Spain on May 3."
    (document,) = parser.parse_texts([text], include_entities=False)
    assert document.tokens == [token._replace(entity="") for token in parse_text(text).tokens]


def test_parse_result_is_independent_of_batch(parser, parse_text):
    text = "The market opens early, and the stalls that sell fish close first."
    assert list(parser.parse_texts(["Who knows", text, "said the mayor."]))[1] == parse_text(text)


@pytest.mark.parametrize(
    ("text", "word_count"),
    [
        ("the dog of " * 460, 1_380),
        ("a" * 5_000, 3),
        ("!@#$%^&*()" * 20_000, 0),
        ("( a " * 300, 300),
    ],
    ids=["no punctuation", "one long token", "only symbols", "open brackets"],
)
def test_parser_handles_pathological_text(parse_text, text, word_count):
    document = parse_text(text)
    assert_well_formed(document)
    assert len(document.words) == word_count
