"""Tests the default Russian parser."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.parser_loading import load_parser
from tests.scoring.engine.languages.russian.helpers import EASY_TEXT, HARD_TEXT, parse_russian


@pytest.mark.parametrize(
    ("text", "expected_word_counts"),
    [
        ("А. С. Пушкин жил на ул. Мойке, т. е. в центре. Это правда.", [11, 2]),
        ("«Стой!» — крикнул он. Кто-то обернулся.", [3, 2]),
        ("Было рано.Никто не пришёл.", [2, 3]),
        ("Глава 1\nа) первый пункт\n-Привет!", [2, 2, 1]),
        ("Цена — 4,50 руб. за штуку…", [5]),
        ("Он пришёл в пункт Б. Дорога была долгой.", [5, 3]),
        ("Дано число А. Найдите его у А. Блока.", [3, 5]),
        ("* * *", []),
    ],
)
def test_parser_finds_expected_word_count_per_sentence(text, expected_word_counts):
    assert [
        len(sentence.words) for sentence in parse_russian(text).sentences
    ] == expected_word_counts


def test_parser_sets_lemma_pos_head_and_relation():
    tokens = parse_russian("Люди шли в Москву.").tokens
    assert [(token.lemma, token.pos, token.head, token.relation) for token in tokens[:4]] == [
        ("человек", "NOUN", 1, "nsubj"),
        ("идти", "VERB", -1, "root"),
        ("в", "ADP", 3, "case"),
        ("Москва", "PROPN", 1, "obl"),
    ]
    assert "Case=Acc" in tokens[3].morphology


def test_parser_disambiguates_lemma_by_context():
    assert parse_russian("Дети стали читать.").tokens[1].lemma == "стать"
    assert parse_russian("Завод увеличил выпуск стали.").tokens[3].lemma == "сталь"


def test_parser_ignores_stress_marks_and_soft_hyphens():
    stressed_text = "Мо\u0301й бра\u0300т пьёт мо\xadло\xadкó в лѐсной избе."
    assert parse_russian(stressed_text) == parse_russian("Мой брат пьёт молоко в лесной избе.")


def test_parser_keeps_yo_in_text_and_ignores_it_in_annotation():
    with_yo, without_yo = (
        parse_russian("Всё ещё шёл ёж.").tokens,
        parse_russian("Все еще шел еж.").tokens,
    )
    assert with_yo[2].text == "шёл"
    assert [token[1:] for token in with_yo] == [token[1:] for token in without_yo]


def test_parser_output_is_independent_of_batch():
    documents = load_parser("slovnet", Path(), "ru").parse_texts([HARD_TEXT, "", EASY_TEXT])
    assert list(documents) == [
        parse_russian(HARD_TEXT),
        parse_russian(""),
        parse_russian(EASY_TEXT),
    ]


@given(st.text(st.characters() | st.sampled_from("аеёН .,-"), max_size=60))
def test_parser_preserves_arbitrary_characters(text):
    parser = load_parser("slovnet", Path(), "ru")
    expected = [sentence for block in parser.split_text(text) for sentence in block]
    assert [sentence.text for sentence in parse_russian(text).sentences] == expected


def run_python_script(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_parser_works_without_pkg_resources():
    assert run_python_script(
        "import sys; sys.modules['pkg_resources'] = None;"
        "from tests.scoring.engine.languages.russian.helpers import parse_russian;"
        "print(parse_russian('Мы шли.').tokens[1].pos)"
    ) == ["VERB"]


def test_english_model_imports_no_russian_library():
    imported_modules = run_python_script(
        "import sys, scoring.engine.parser_loading, scoring.engine.analyser;"
        "import scoring.engine.pretrained;"
        "scoring.engine.pretrained.load_pretrained_model('en', 'spacy'); print(*sys.modules)"
    )
    russian_prefixes = (
        "natasha",
        "slovnet",
        "razdel",
        "pymorphy",
        "scoring.engine.languages.russian",
    )
    assert not [name for name in imported_modules if name.startswith(russian_prefixes)]
