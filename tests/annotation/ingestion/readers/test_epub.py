"""Tests for the EPUB reader."""

from annotation.ingestion.archives import Archive
from benchmarks.harness.documents import make_epub, make_zip
from tests.annotation.ingestion.helpers import RUSSIAN_TEXT, get_read_error, read_single_record


def test_read_epub_reads_chapters_in_spine_order():
    record = read_single_record(
        "a.epub", make_epub("First.", RUSSIAN_TEXT, "Last.", title="Tales", author="Zoë")
    )
    assert record.text == f"First.\n\n{RUSSIAN_TEXT}\n\nLast."
    assert (record.title, record.author) == ("Tales", "Zoë")


def test_read_epub_rejects_drm_protected_book():
    archive = Archive(make_epub("Scrambled"))
    encryption_xml = '<encryption><CipherReference URI="book/part%201.xhtml"/></encryption>'
    entries = {name: archive.read_entry(name) for name in archive.entry_names} | {
        "META-INF/encryption.xml": encryption_xml
    }
    assert "DRM" in get_read_error("a.epub", make_zip(entries))


def test_read_epub_applies_word_limit_across_chapters():
    chapters = ["word " * 70_000] * 3
    assert "200,000 words" in get_read_error("a.epub", make_epub(*chapters))


def test_read_epub_keeps_numeric_title():
    assert read_single_record("a.epub", make_epub("One.", title="1984")).title == "1984"
