"""Tests for reading ZIP files and ZIP-based formats within their limits."""

import io
import struct
import tracemalloc
import zipfile

import pytest
import xlsxwriter

from annotation.ingestion.files import read_file
from benchmarks.harness.documents import make_docx, make_zip
from tests.annotation.ingestion.helpers import get_read_error
from tests.support.corpus_archive import make_collection_zip

# Byte offsets of fields in a central directory header.
FLAGS_OFFSET = 8
UNCOMPRESSED_SIZE_OFFSET = 24


def replace_header_field(data, offset, value):
    """Return the ZIP `data` with `value` at `offset` in its first central directory header."""
    start = data.index(b"PK\x01\x02") + offset
    field = struct.pack("<H" if offset == FLAGS_OFFSET else "<I", value)
    return data[:start] + field + data[start + len(field) :]


def test_read_file_returns_result_per_zip_entry():
    entries = {
        "a/one.docx": make_docx("One."),
        "b.pdf": b"broken",
        "c.csv": "text\nTwo.\nThree.",
        "d.zip": make_zip({"inner.txt": "Never read."}),
        "e.pages": b"",
        "__MACOSX/._b.pdf": b"",
        ".DS_Store": b"",
    }
    docx_result, pdf_result, csv_result, zip_result, pages_result = read_file(
        "bundle.zip", make_zip(entries)
    )
    assert (docx_result.name, docx_result.records[0].text) == ("bundle.zip/a/one.docx", "One.")
    assert [record.id for record in csv_result.records] == [
        "bundle.zip/c.csv:1",
        "bundle.zip/c.csv:2",
    ]
    assert "not a readable PDF" in pdf_result.error
    assert "ZIP inside a ZIP" in zip_result.error
    assert "Apple Pages" in pages_result.error


def test_read_file_returns_one_result_for_onestopenglish_archive():
    (file_result,) = read_file("corpus.zip", make_collection_zip())
    assert [record.collection for record in file_result.records] == ["OneStopEnglish"] * 6


@pytest.mark.parametrize(("title", "encoding"), [("Урок", "cp866"), ("Café", "utf-8")])
def test_read_file_detects_encoding_of_entry_names(title, encoding):
    name = title.encode(encoding)
    data = make_zip({"x" * len(name) + ".txt": "Hello"}).replace(b"x" * len(name), name)
    assert read_file("a.zip", data)[0].records[0].title == title


def test_read_file_reads_other_entries_if_one_is_encrypted():
    encrypted_result, unencrypted_result = read_file(
        "a.zip", replace_header_field(make_zip({"a.txt": "A", "b.txt": "B"}), FLAGS_OFFSET, 1)
    )
    assert "password" in encrypted_result.error
    assert unencrypted_result.records[0].text == "B"


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.xlsx", "a.ods", "a.odt", "a.pptx"])
def test_read_file_rejects_archive_over_uncompressed_size_limit(name):
    entry_name = {"a.zip": "a.fb2", "a.odt": "content.xml", "a.pptx": "ppt/presentation.xml"}.get(
        name, "word/document.xml"
    )
    data = replace_header_field(make_zip({entry_name: ""}), UNCOMPRESSED_SIZE_OFFSET, 2**30)
    assert "unpacks to more than 100 MB" in get_read_error(name, data)


@pytest.mark.parametrize("name", ["a.zip", "a.docx", "a.epub", "a.xlsx"])
def test_read_file_rejects_archive_over_entry_limit(name):
    assert "10,000 files" in get_read_error(
        name, make_zip({f"{index}.txt": "" for index in range(10_001)})
    )


def test_read_file_applies_upload_limit_to_zip_entry():
    assert "25 MB" in get_read_error(
        "a.zip", replace_header_field(make_zip({"a.csv": ""}), UNCOMPRESSED_SIZE_OFFSET, 26 * 2**20)
    )


def test_read_file_does_not_decompress_beyond_declared_size():
    data = replace_header_field(
        make_zip({"a.txt": bytes(30 * 2**20)}), UNCOMPRESSED_SIZE_OFFSET, 100
    )
    tracemalloc.start()
    error = get_read_error("a.zip", data)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "damaged" in error
    assert peak_bytes < 2**20


def test_read_file_rejects_unsupported_compression_method():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("a.txt", "Hello")
    assert "ordinary ZIP" in get_read_error("a.zip", output.getvalue())


@pytest.mark.parametrize("cell", ["XFD1048576", "H1000000"])
def test_read_file_rejects_spreadsheet_with_huge_cell_range(cell):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write(cell, "stray")
    assert "stray cell" in get_read_error("a.xlsx", output.getvalue())
