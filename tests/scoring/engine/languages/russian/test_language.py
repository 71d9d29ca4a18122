"""Tests Russian with the analyser, the pretrained model, training, explanations and patterns."""

import numpy as np
import pytest

from scoring.engine.analyser import Analyser
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.explanations import explain_prediction
from scoring.engine.languages.russian.definition import LANGUAGE
from scoring.engine.languages.russian.word_frequency import get_lemma_zipf, get_token_level
from scoring.engine.ml.dataset import Example
from scoring.engine.pretrained import load_pretrained_model
from scoring.engine.pretrained.russian import fit_textbook_model
from scoring.engine.training import train_model
from tests.scoring.engine.languages.russian.helpers import EASY_TEXT, HARD_TEXT, parse_russian

UKRAINIAN_TEXT = (
    "Учора ввечері ми з друзями гуляли старим містом і довго розмовляли про навчання. " * 3
)
BULGARIAN_TEXT = (
    "Вчера вечерта се разхождахме с приятели из стария град и си говорихме за ученето. " * 3
)


def analyse_text(text):
    return Analyser(LANGUAGE, None, WordRanks()).measure_documents([parse_russian(text)])[0]


def find_matches(text):
    (sentence,) = parse_russian(text).sentences
    return {
        (match.key, match.label or " ".join(sentence.tokens[index].text for index in match.tokens))
        for match in LANGUAGE.find_patterns(sentence)
    }


@pytest.mark.parametrize(
    "text", [UKRAINIAN_TEXT, BULGARIAN_TEXT, "We walked round the old town. " * 5]
)
def test_analyser_rejects_other_language(text):
    assert "Russian" in analyse_text(text).rejection_reason


@pytest.mark.parametrize("parser", ["slovnet", "stanza"])
def test_pretrained_model_predicts_low_grade_for_easy_text_and_high_for_hard(parser):
    model = load_pretrained_model("ru", parser).model
    easy_prediction, hard_prediction = model.predict(
        [analyse_text(EASY_TEXT), analyse_text(HARD_TEXT)]
    )
    assert model.supports_parser(parser)
    assert 1 <= easy_prediction.difficulty < 1.5
    assert 11 < hard_prediction.difficulty < 16


def test_fit_textbook_model_recovers_linear_function():
    books = [
        Example(
            "",
            {"ru_asl": sentence_length, "ru_asw": word_length},
            0.5 * sentence_length + 4 * word_length - 10,
        )
        for sentence_length, word_length in [(11, 2.4), (13, 2.9), (15, 2.7), (17, 3.1)]
    ]
    predictions = fit_textbook_model(books).predict_difficulties(books)
    assert predictions == pytest.approx([book.target for book in books])


def test_train_model_adds_syntactic_feature_to_pretrained_model():
    features, pretrained = analyse_text(HARD_TEXT).features, load_pretrained_model("ru", "slovnet")
    examples = [
        Example(f"{index:012}", features | {"ru_participials": rate}, 5 + 4 * rate)
        for index, rate in enumerate(np.linspace(0, 1, 40))
    ]
    model = train_model(examples, LANGUAGE, "slovnet", pretrained).model
    assert np.ptp(pretrained.model.predict_difficulties(examples)) == 0
    assert np.ptp(model.predict_difficulties(examples)) > 2


def test_explain_prediction_quotes_text_and_uses_catalogue_features():
    reasons = explain_prediction(
        load_pretrained_model("ru", "slovnet").model,
        analyse_text(EASY_TEXT),
        LANGUAGE.feature_groups,
    )
    assert "The sentences are short: typically 3 words." in [reason.sentence for reason in reasons]
    assert {
        key for group in LANGUAGE.feature_groups for key in group.keys
    } <= LANGUAGE.catalogue.keys()


@pytest.mark.parametrize(
    ("text", "key", "expected_text"),
    [
        ("Они вышли за околицу.", "rare-word", "околица"),
        ("Мальчик, читающий книгу, молчал.", "participial", "читающий книгу"),
        ("Возвращаясь домой, он пел.", "adverbial-participle", "Возвращаясь домой"),
        ("Мы купили хлеб, сыр, молоко и чай.", "long-chain", "хлеб сыр молоко чай"),
        ("Дом был построен давно.", "short-passive", "построен"),
        ("Вот дом, в котором мы жили.", "kotoryj-clause", "котором"),
        ("Началось обсуждение проблем города.", "genitive-chain", "обсуждение проблем города"),
        ("Я бы помог.", "by-conditional", "бы"),
        ("Откройте окно.", "imperative-mood", "Откройте"),
    ],
)
def test_find_patterns_matches_each_pattern(text, key, expected_text):
    assert find_matches(text) == {(key, expected_text)}
    assert key in [pattern.key for pattern in LANGUAGE.patterns]


@pytest.mark.parametrize(
    "text", ["Мы купили хлеб, сыр и чай.", "Который час?", "Он знал хотя бы это."]
)
def test_find_patterns_ignores_near_misses(text):
    assert find_matches(text) == set()


def test_get_token_level_is_none_for_names_numbers_and_punctuation():
    tokens = parse_russian("Аграфена знает 12 околиц.").tokens
    assert list(map(get_token_level, tokens)) == [None, 1, None, 6, None]


def test_hyphenated_word_has_level_of_rarest_part():
    text = "Во-первых, по-моему, он кое-что делает по-другому и по-молодецки."
    assert find_matches(text) == {("rare-word", "по-молодецки")}


def test_get_lemma_zipf_excludes_homonym_frequency():
    assert get_lemma_zipf("сталь") < 4.5 < 6 < get_lemma_zipf("стать")


def test_sentence_difficulties_rank_hard_sentences_above_easy():
    difficulties = LANGUAGE.compute_sentence_difficulties(parse_russian(f"{EASY_TEXT} {HARD_TEXT}"))
    assert difficulties[-2:].min() > difficulties[:-2].max()
