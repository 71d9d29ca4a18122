"""Tests for reading files, paths and directories into records."""

import pytest

from annotation.common.table_writers import serialize_xlsx
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.file_types import ENCRYPTED_OFFICE_MARKER, OLE_SIGNATURE
from annotation.ingestion.files import (
    TABLE_READERS,
    expand_directories,
    read_path,
    read_paths,
    read_records,
)
from tests.annotation.ingestion.helpers import RUSSIAN_TEXT, get_read_error, read_single_record

NON_ASCII_TEXT = "Zoë’s soup costs £3, with bread."
CSV_CONTENT = f'title,text\r\nCafé,"{NON_ASCII_TEXT}"\r\n'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        *(
            ("a.csv", CSV_CONTENT.encode(encoding))
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")
        ),
        ("A.CSV", f"title;Text\nCafé;{NON_ASCII_TEXT}\n;\n\n".encode()),
        ("a.tsv", f"Title\t TEXT \rCafé\t{NON_ASCII_TEXT}".encode()),
        ("a.csv", f"Our texts, spring term\n\n{CSV_CONTENT}".encode()),
        ("a.csv", f"sep=;\ntitle;text;notes\nCafé;{NON_ASCII_TEXT}".encode()),
        (
            "a.jsonl",
            f'\n{{"Title": "Café", "text": "{NON_ASCII_TEXT}", "url": null}}\r\n'.encode("utf-16"),
        ),
        (
            "a.xlsx",
            serialize_xlsx(
                [["Our texts"], [], ["", "Title", "Text"], ["", "Café", NON_ASCII_TEXT]]
            ),
        ),
        ("Café.txt", NON_ASCII_TEXT.encode("cp1252")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_read_records_returns_same_record_for_all_formats_and_encodings(name, data):
    assert [(record.title, record.text) for record in read_records(name, data)] == [
        ("Café", NON_ASCII_TEXT)
    ]


def test_read_records_preserves_commas_in_single_column_csv():
    assert read_records("a.csv", f"text\n{NON_ASCII_TEXT}\n".encode())[0].text == NON_ASCII_TEXT


def test_read_records_detects_encoding_from_whole_file():
    assert read_records("a.txt", ("Plain words. " * 30_000 + NON_ASCII_TEXT).encode())[
        0
    ].text.endswith(NON_ASCII_TEXT)


def test_read_records_preserves_ids_and_generates_missing_ones():
    data = b'{"id": 0, "text": "a"}\n{"id": "007", "text": "b"}\n{"text": "c"}'
    assert [record.id for record in read_records("a.jsonl", data)] == [0, "007", "a.jsonl:3"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"title,summary\nx,y", "no column headed “text”"),
        ("a.csv", b"id,text\n1,Hello, world", "more cells in row 2"),
        ("a.csv", b'id,text\n1,"Hello\n2,Goodbye', "Row 2 has a quotation mark"),
        ("a.csv", b"text,Text\na,b", "Two columns"),
        ("a.csv", b"id,text\n", "no texts"),
        ("a.xlsx", b"", "no texts"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "line 2 is not valid at character 10"),
        ("a.jsonl", b"[" * 100_000, "too deep"),
        ("a.jsonl", b'{"text": ["a"]}', "not a list"),
        ("a.xlsx", b"not a workbook", "damaged"),
        ("a.pages", b"", "Save it as"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), "not readable"),
        ("a.txt", b"word " * 200_001, "200,000 words"),
        ("a.csv", b"text" + b"\n" * 250_001, "250,000 rows"),
        ("a.md", b"*a" * 200_000, "too much formatting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_read_records_rejects_invalid_file(name, data, message):
    with pytest.raises(IngestionError, match=message):
        read_records(name, data)


def test_read_records_converts_unexpected_exception_to_ingestion_error(monkeypatch):
    monkeypatch.setitem(TABLE_READERS, ".csv", lambda data: 1 / 0)
    with pytest.raises(IngestionError, match="could not read"):
        read_records("a.csv", CSV_CONTENT.encode())


def test_read_paths_reports_overlong_file_name(tmp_path):
    (file_result,) = read_paths([tmp_path / ("Once upon a time. " * 20)])
    assert file_result.error == "File name too long."


def test_expand_directories_yields_supported_files_sorted(tmp_path):
    for name in ("b.txt", "a.CSV", "photo.gif", ".hidden.txt", "~$open.xlsx"):
        (tmp_path / name).touch()
    assert [path.name for path in expand_directories([tmp_path])] == ["a.CSV", "b.txt"]


def test_read_path_rejects_missing_file(tmp_path):
    with pytest.raises(IngestionError, match="No such file"):
        read_path(tmp_path / "missing.txt")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "koi8-r"])
def test_read_file_decodes_common_russian_encodings(encoding):
    assert read_single_record("a.txt", RUSSIAN_TEXT.encode(encoding)).text == RUSSIAN_TEXT


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", b'text,Tags,Language\nHello,"food, Unit 3",English'),
        ("a.jsonl", b'{"text": "Hello", "tags": ["food", "Unit 3"], "language": "English"}'),
    ],
)
def test_read_file_does_not_parse_tags_or_language(name, data):
    record = read_single_record(name, data)
    assert (record.tags, record.language) == ("food, Unit 3", "English")


@pytest.mark.parametrize(
    ("name", "data", "expected_format", "expected_advice"),
    [
        ("a.dotx", b"", "Word template", ".docx"),
        ("a.PAGES", b"", "Apple Pages", ".docx"),
        ("a.key", b"", "presentation", "PDF"),
        ("a.bmp", b"", "picture", "JPEG"),
        ("a.xyz", b"", ".xyz", ".txt"),
        ("a.txt", b"{\\rtf1 Hello}", "Rich Text", ".rtf"),
        ("a.docx", b"%PDF-1.7", "a PDF", ".pdf"),
        ("a.pdf", b"<!DOCTYPE html><p>Sign in", "web page", ".html"),
        ("a.pdf", b"\xff\xd8\xff\xe0", "picture", ".jpg"),
        ("a.docx", OLE_SIGNATURE, "old Office", ".docx"),
        ("a.xlsx", OLE_SIGNATURE + ENCRYPTED_OFFICE_MARKER, "password", "without"),
    ],
)
def test_read_file_error_names_unsupported_format_and_gives_advice(
    name, data, expected_format, expected_advice
):
    error = get_read_error(name, data)
    assert expected_format in error
    assert expected_advice in error
