"""Tests for the word list reader."""

import pytest

from annotation.common.table_writers import serialize_xlsx
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.word_lists import read_word_list

EXPECTED_ENTRIES = [
    ("café", "A1"),
    ("colour", "B1"),
    ("color", "B1"),
    ("word", "A2"),
    ("ice cream", ""),
]
CSV_ROWS = "Café,A1\ncolour/color,B1\nword,A2\nice cream,\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", CSV_ROWS.encode("cp1252")),
        ("a.csv", f"Spring term\n\n Headword ,CEFR\n{CSV_ROWS}".replace(",", ";").encode("utf-16")),
        ("a.csv", f"sep=,\nSpring term\nEnglish,Band\n{CSV_ROWS}```".encode()),
        ("a.txt", CSV_ROWS.replace(",", "\t").encode()),
        ("a.txt", "1. Café (n) A1\n2. colour / color B1\n3. word (A2)\n4. ice cream".encode()),
        ("a.txt", "Café n. A1\ncolour/color n./v. B1\nword - A2\nice cream — мороженое".encode()),
        (
            "a.csv",
            "level,pos,lemma\nA1,n,café\nB1,n,colour/color\nA2,n,word\n,n,ice cream".encode(),
        ),
        (
            "a.xlsx",
            serialize_xlsx(
                [["", *row.split(",")] for row in f"Word,Level\n{CSV_ROWS}".split("\n")]
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_read_word_list_returns_same_entries_for_all_layouts(name, data):
    assert read_word_list(name, data) == EXPECTED_ENTRIES


@pytest.mark.parametrize(
    "text", ["Apple\nword\n\nit’s\napple\n", "apple, word, it's", "Words\napple\nword\nit's"]
)
def test_read_word_list_accepts_words_without_levels(text):
    assert read_word_list("a.txt", text.encode()) == [("apple", ""), ("word", ""), ("it's", "")]


def test_read_word_list_removes_russian_stress_marks():
    data = "Слово;Уровень\nГо\u0301род;A1".encode()
    assert read_word_list("a.csv", data) == [("город", "A1")]


@pytest.mark.parametrize(
    ("text", "grade"),
    [("Слово;Класс\nгород;5", "5"), ("город;5 класс", "5 класс")],
)
def test_read_word_list_accepts_school_grades_as_levels(text, grade):
    assert read_word_list("a.csv", text.encode()) == [("город", grade)]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"\n1\n2\n", "no words"),
        ("a.pdf", b"%PDF-", "Save it as"),
        ("a.txt", b"A whole paragraph of prose. " * 20, "not a word"),
        ("a.txt", b"".join(b"w%d\n" % index for index in range(100_100)), "100,000 words"),
    ],
    ids=["empty", "format", "prose", "too many"],
)
def test_read_word_list_rejects_invalid_list(name, data, message):
    with pytest.raises(IngestionError, match=message):
        read_word_list(name, data)


def test_read_word_list_prefers_level_column_to_grade_column():
    assert read_word_list("a.csv", b"word,grade,level\ncat,1,A1") == [("cat", "A1")]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", b"Pre-A1,B1\ncat,abandon\ndog,\n"),
        ("a.csv", b"Spring term\nNo.;Level Pre-A1;B1 words\n1;cat;abandon\n2;dog\n"),
        ("a.csv", b"Word,Pre-A1,B1\ncat,x,\nabandon,,x\ndog,x,\n"),
        ("a.txt", b"Pre-A1\ncat\ndog\n\nB1:\nabandon\n"),
        ("a.xlsx", serialize_xlsx([["Pre-A1", "B1"], ["cat", "abandon"], ["dog", ""]])),
    ],
    ids=["columns", "titled columns", "marks", "sections", "spreadsheet"],
)
def test_read_word_list_reads_words_grouped_by_level(name, data):
    assert set(read_word_list(name, data)) == {
        ("cat", "Pre-A1"),
        ("dog", "Pre-A1"),
        ("abandon", "B1"),
    }


def test_read_word_list_does_not_treat_entry_with_two_level_names_as_header():
    assert read_word_list("a.csv", b"advanced,B1\ncat,A1\ndog,") == [
        ("advanced", "B1"),
        ("cat", "A1"),
        ("dog", ""),
    ]


def test_read_word_list_does_not_split_placeholder_alternatives():
    assert read_word_list("a.txt", b"look after sb/sth\nlook sb / sth up\nsomebody/someone") == [
        ("look after sb", ""),
        ("look sb up", ""),
        ("somebody", ""),
        ("someone", ""),
    ]
