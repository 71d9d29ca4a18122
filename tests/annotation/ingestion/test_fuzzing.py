"""Fuzz tests: for any input, a reader returns records or raises `IngestionError`."""

import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.common.table_writers import serialize_xlsx
from annotation.ingestion.archives import ZIP_SIGNATURE, Archive
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import READABLE_SUFFIXES, read_file
from annotation.ingestion.readers.ocr import pages as ocr_pages
from annotation.ingestion.readers.office import reader as office_reader
from annotation.ingestion.readers.pdf import reader as pdf_reader
from annotation.ingestion.readers.word_lists import read_word_list
from annotation.ingestion.sandbox import CRASH_MESSAGE
from benchmarks.harness.documents import make_epub, make_html, make_pdf, make_zip
from tests.annotation.ingestion.helpers import RUSSIAN_TEXT
from tests.annotation.ingestion.readers.office.test_docx import make_docx_with_body, make_run_xml
from tests.annotation.ingestion.readers.office.test_reader import (
    ODT_DOCUMENT,
    PPTX_DOCUMENT,
    RTF_DOCUMENT,
)
from tests.annotation.ingestion.readers.test_fb2 import FB2_SOURCE
from tests.annotation.ingestion.readers.test_markdown import MARKDOWN_SOURCE
from tests.annotation.ingestion.readers.test_subtitles import WEBVTT_SOURCE

VALID_FILES_BY_SUFFIX = {
    ".txt": RUSSIAN_TEXT.encode("cp1251"),
    ".md": MARKDOWN_SOURCE.encode(),
    ".html": make_html(RUSSIAN_TEXT),
    ".pdf": make_pdf(RUSSIAN_TEXT, header="Header", pageCompression=0),
    ".docx": make_docx_with_body(f"<w:p>{make_run_xml(RUSSIAN_TEXT)}</w:p>"),
    ".odt": ODT_DOCUMENT,
    ".pptx": PPTX_DOCUMENT,
    ".rtf": RTF_DOCUMENT,
    ".fb2": FB2_SOURCE.encode(),
    ".vtt": WEBVTT_SOURCE.encode(),
    ".epub": make_epub("One.", "Two."),
    ".csv": b'id,text,tags\n1,"Hello, you.",a;b\n',
    ".jsonl": b'{"id": 1, "text": "Hello \\u00e9.", "tags": ["a"]}\n',
    ".xlsx": serialize_xlsx([["text"], ["Hello."]]),
    ".zip": make_zip({"a.txt": "Hello.", "b.csv": "text\nHello."}),
}


@pytest.fixture(autouse=True, scope="module")
def _disable_sandbox():
    """Run the OCR, PDF and office readers in-process, to avoid starting a subprocess per input."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        for module in (ocr_pages, pdf_reader, office_reader):
            monkeypatch.setattr(module, "run_in_sandbox", lambda reader, *args, **_: reader(*args))
        yield


def mutate_bytes(data, rng):
    """Return `data` with up to four random edits, which for a ZIP may be inside one entry."""
    if data.startswith(ZIP_SIGNATURE) and rng.random() < 0.6:
        archive = Archive(data)
        entries = {name: archive.read_entry(name) for name in archive.entry_names}
        name = rng.choice(archive.entry_names)
        return make_zip(entries | {name: mutate_bytes(entries[name], rng)})
    mutated_data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        target_offset = rng.randrange(len(data))
        source_offset = rng.randrange(len(data))
        mutated_data[target_offset : target_offset + rng.choice([0, 1, 1, 1, 20])] = rng.choice(
            [
                rng.randbytes(1),
                data[source_offset : source_offset + 1],
                data[source_offset : source_offset + 20],
                b"",
            ]
        )
    return bytes(mutated_data)


def assert_records_or_error(suffix, data):
    for file_result in read_file(f"a{suffix}", data):
        assert bool(file_result.records) != bool(file_result.error)
        # This message means that the reader raised an unexpected exception.
        assert "We could not read this file" not in file_result.error
        assert CRASH_MESSAGE not in file_result.error
        for record in file_result.records:
            assert "\0" not in record.text
            record.text.encode()


@pytest.mark.parametrize("suffix", VALID_FILES_BY_SUFFIX)
def test_read_file_handles_mutated_file(suffix):
    rng = random.Random(suffix)
    for _ in range(10 if suffix == ".xlsx" else 60):
        assert_records_or_error(suffix, mutate_bytes(VALID_FILES_BY_SUFFIX[suffix], rng))


@pytest.mark.parametrize("suffix", [*READABLE_SUFFIXES, "", ".pages"])
def test_read_file_handles_mismatched_suffix(suffix):
    for data in (
        b"",
        *(
            VALID_FILES_BY_SUFFIX[actual_suffix]
            for actual_suffix in (".html", ".pdf", ".docx", ".txt")
        ),
    ):
        assert_records_or_error(suffix, data)


@given(st.sampled_from([".txt", ".md", ".html", ".pdf", ".epub", ".csv", ".jsonl"]), st.binary())
def test_read_file_handles_arbitrary_bytes(suffix, data):
    assert_records_or_error(suffix, data)


@given(st.binary() | st.text('word,level;A1\t\n"/( ').map(str.encode))
def test_read_word_list_handles_arbitrary_bytes(data):
    with suppress(IngestionError):
        assert all(word for word, _ in read_word_list("a.csv", data))
