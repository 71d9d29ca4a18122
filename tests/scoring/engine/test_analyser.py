"""Tests analysis and scoring of raw English text, after the ingestion normalization."""

import textwrap

import pytest

from annotation.ingestion.text.normalization import normalize_text
from scoring.engine.analyser import OTHER_LANGUAGE_MESSAGE, TOO_SHORT_MESSAGE
from scoring.engine.pretrained import get_typical_value, load_pretrained_model
from scoring.inference.pipeline import load_analyser
from tests.support.factories import EASY_TEXT, SAMPLE_TEXTS


def measure_text(raw_text):
    return next(load_analyser().analyse_texts([normalize_text(raw_text)]))


def predict_difficulty(raw_text):
    return (
        load_pretrained_model("en", "spacy").model.predict([measure_text(raw_text)])[0].difficulty
    )


@pytest.mark.parametrize(
    ("raw_text", "word_count", "sentence_count"),
    [
        ("The market opens early on Saturday and\nstays busy until the last bus leaves.", 14, 1),
        ("The oﬃce ﬂoor is diﬃcult to ﬁnd.", 7, 1),
        ("A well-\nknown chef opened a restau-\nrant here.", 7, 1),
        ("Welcome!", 1, 1),
        ("", 0, 0),
    ],
)
def test_short_text_is_counted_and_rejected(raw_text, word_count, sentence_count):
    result = measure_text(raw_text)
    assert (result.word_count, result.sentence_count, result.rejection_reason) == (
        word_count,
        sentence_count,
        TOO_SHORT_MESSAGE,
    )


def test_minimum_word_count_is_25():
    assert measure_text("We like to eat rice. " * 5).rejection_reason == ""
    assert (
        measure_text("We like to eat rice. " * 4 + "We like eating rice.").rejection_reason
        == TOO_SHORT_MESSAGE
    )


@pytest.mark.parametrize(
    "text",
    [
        "Nous habitons une petite maison près de la mer. " * 4,
        # Most of these words are also among the commonest 3,000 in English.
        "La France est un pays en Europe. Paris est la capitale de la France. On a de la place "
        "pour les six enfants de la classe. La question de la culture et de la religion est "
        "importante pour la population.",
    ],
)
def test_other_language_is_rejected(text):
    assert measure_text(text).rejection_reason == OTHER_LANGUAGE_MESSAGE.format("English")


@pytest.mark.parametrize(
    "change_typography",
    [
        lambda text: text.translate(str.maketrans("’“”", '\'""')),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n".join(textwrap.fill(line, 50) for line in text.split("\n")),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("ing", "\xading").replace("fi", "ﬁ"),
    ],
    ids=["straight quotes", "CRLF", "wrapped", "no-break spaces", "soft hyphens and ligatures"],
)
def test_difficulty_is_independent_of_typography(change_typography):
    assert predict_difficulty(change_typography(SAMPLE_TEXTS[8])) == predict_difficulty(
        SAMPLE_TEXTS[8]
    )


def test_difficulty_is_stable_under_repetition():
    assert predict_difficulty("\n\n".join([EASY_TEXT] * 20)) == pytest.approx(
        predict_difficulty(EASY_TEXT), abs=0.1
    )


def test_pretrained_model_separates_easy_and_hard_texts():
    difficulties = [predict_difficulty(text) for text in SAMPLE_TEXTS]
    assert max(difficulties[:3]) < 1.5 < 2 < min(difficulties[9:12])
    assert max(difficulties[3:9]) < 4.5 < min(difficulties[15:])


@pytest.mark.parametrize(("quote", "dash"), [("'", " - "), ("’", "—"), ('"', " -- ")])
def test_difficulty_is_stable_under_quote_and_dash_style(quote, dash):
    text = f'{SAMPLE_TEXTS[8]} "Come in," she said – and we did – "it is warm here."'
    restyled_text = text.replace('"', quote).replace(" – ", dash)
    assert predict_difficulty(restyled_text) == pytest.approx(predict_difficulty(text), abs=0.1)


def test_measurement_is_independent_of_batch():
    _, measurement = load_analyser().analyse_texts([SAMPLE_TEXTS[16], normalize_text(EASY_TEXT)])
    assert measurement == measure_text(EASY_TEXT)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "raw_text",
    [
        "It is in the and of the to it, for he was with them. " * 3,
        "The cat is in it and of the and to it, for he was with them. " * 3,
        f"We like to eat the rice with {'z' * 25} in the morning. " * 3,
        "and then we walked to the old house " * 300,
    ],
    ids=["no content word", "one content word", "a very long word", "no full stop"],
)
def test_degenerate_text_gets_difficulty_in_range(raw_text):
    assert 0 < predict_difficulty(raw_text) < 8


def test_get_typical_value_increases_with_level():
    a2_value, c1_value = (
        get_typical_value("en", "clauses_per_sentence", level) for level in (2, 5)
    )
    assert 1 < a2_value < c1_value
    assert get_typical_value("en", "words", 3) is None
