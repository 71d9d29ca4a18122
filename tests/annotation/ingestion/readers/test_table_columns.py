"""Tests for matching the headings of a table to record fields."""

import pytest

from tests.annotation.ingestion.helpers import read_single_record


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.csv", "Title,Text,CEFR level,Teacher\nSoup,Hello.,B1,Zoë"),
        ("a.csv", "Название;Текст;Уровень;Учитель\nSoup;Hello.;B1;Zoë"),
        ("a.csv", "Title,Story,CEFR_label,Teacher\nSoup,Hello.,B1,Zoë"),
        ("a.jsonl", '{"title": "Soup", "passage": "Hello.", "label": "B1", "rater": "Zoë"}'),
    ],
)
def test_read_file_accepts_synonyms_of_headings(name, source):
    record = read_single_record(name, source.encode())
    assert (record.title, record.text, record.level) == ("Soup", "Hello.", "B1")
    assert (record.rater, record.warning) == ("Zoë", "")


@pytest.mark.parametrize(("heading", "expected"), [("label", ("", "3")), ("Класс", ("3", ""))])
def test_read_file_reads_number_as_value_unless_it_is_a_grade(heading, expected):
    record = read_single_record("a.csv", f"text,{heading}\nHello.,3".encode())
    assert (record.level, record.value) == expected


@pytest.mark.parametrize(
    ("source", "expected_names"),
    [
        ("text,level,CEFR,notes\nHello.,A1,B1,Good", "“cefr”."),
        ("text,Anna,Boris\nHello.,A2+,Upper Intermediate", "“anna”, “boris”."),
        ("text,My score\nHello.,40", "“my score”."),
        ("text,\nHello.,B1", "a column without a heading."),
    ],
)
def test_read_file_warns_about_unread_level_columns(source, expected_names):
    warning = read_single_record("a.csv", source.encode()).warning
    assert warning.startswith(f"Not read as levels: {expected_names}")
