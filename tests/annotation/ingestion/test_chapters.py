"""Tests for splitting a book into chapters."""

import pytest

from annotation.ingestion import chapters, limits
from annotation.ingestion.chapters import split_into_chapters
from annotation.ingestion.extracted_text import ExtractedText, TextBlock, join_text_blocks
from annotation.ingestion.files import read_records
from benchmarks.harness.documents import make_epub
from tests.annotation.ingestion.helpers import ENGLISH_TEXT, get_read_error

PARAGRAPH = ENGLISH_TEXT.partition("\n")[0]


def list_chapter_titles(book):
    """Return the titles of the chapters of `book`, after asserting that they lose no text."""
    book_chapters = split_into_chapters(book)
    assert "".join(chapter.text for chapter in book_chapters) == book.text
    return [chapter.title for chapter in book_chapters]


@pytest.mark.parametrize("template", ["CHAPTER {}. The Sea.", "Глава {}", "{}."])
def test_split_into_chapters_finds_heading_lines_but_not_contents_entries(template):
    titles = [template.format(number) for number in ("I", "II", "III", "IV", "V")]
    lines = [*titles, PARAGRAPH, *(f"{title}\n\n{PARAGRAPH}" for title in titles)]
    assert list_chapter_titles(ExtractedText("\n\n".join(lines))) == ["Opening pages", *titles]


def test_gutenberg_licence_is_not_a_chapter_and_its_header_names_the_book():
    text = (
        f"{PARAGRAPH}\n\nTitle: Foxes\n\nAuthor: Ann Hale\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK FOXES ***\n\n"
        f"Chapter 1\n\n{PARAGRAPH}\n\nChapter 2\n\n{PARAGRAPH}\n\n"
        f"*** END OF THE PROJECT GUTENBERG EBOOK FOXES ***\n\nChapter 3\n\n{PARAGRAPH}"
    )
    records = read_records("pg1.txt", text.encode(), by_chapter=True)
    assert [(record.title, record.author, record.text) for record in records] == [
        (f"Foxes ({number}/2): Chapter {number}", "Ann Hale", f"Chapter {number}\n\n{PARAGRAPH}")
        for number in (1, 2)
    ]


def test_split_into_chapters_ignores_chapter_mentioned_in_prose():
    text = f"{PARAGRAPH}\nChapter 2 explains why.\n{PARAGRAPH}\nChapter 3 is short.\n{PARAGRAPH}"
    assert list_chapter_titles(ExtractedText(text)) == [""]


def test_split_into_chapters_uses_chapter_level_and_attaches_part_titles():
    blocks = []
    for title, level in [("Part One", 1), ("Chapter 1", 2), ("Night", 3), ("Chapter 2", 2)] * 2:
        blocks += [TextBlock(title, level), TextBlock(PARAGRAPH if level > 1 else "")]
    book = join_text_blocks(blocks)
    assert list_chapter_titles(book) == ["Chapter 1", "Chapter 2"] * 2
    assert split_into_chapters(book)[2].text.startswith("Part One")


def test_split_into_chapters_splits_overlong_text_without_headings_at_paragraphs(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORD_COUNT", 1000)
    monkeypatch.setattr(chapters, "MAX_TYPICAL_CHAPTER_WORD_COUNT", 600)
    book = ExtractedText(ENGLISH_TEXT)
    assert list_chapter_titles(book) == ["Part 1", "Part 2", "Part 3"]
    assert all(part.text.startswith("One morning") for part in split_into_chapters(book))


def test_book_over_word_limit_is_read_only_by_chapter(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORD_COUNT", 50)
    data = make_epub(PARAGRAPH, PARAGRAPH, title="Foxes", author="Zoë")
    assert "--by-chapter" in get_read_error("a.epub", data)
    records = read_records("a.epub", data, by_chapter=True)
    assert [record.title for record in records] == ["Foxes (1/2): Part 1", "Foxes (2/2): Part 2"]
    assert {(record.text, record.author, record.collection) for record in records} == {
        (PARAGRAPH, "Zoë", "Foxes")
    }


def test_book_over_book_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BOOK_WORD_COUNT", 50)
    assert "for a book" in get_read_error("a.txt", ENGLISH_TEXT.encode())
