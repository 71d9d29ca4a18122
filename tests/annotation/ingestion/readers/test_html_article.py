"""Tests for extracting the article from a web page."""

import pytest

from benchmarks.harness.documents import make_html
from tests.annotation.ingestion.helpers import (
    ENGLISH_TEXT,
    RUSSIAN_TEXT,
    get_read_error,
    read_single_record,
    read_with_hints,
)

PARAGRAPHS = ENGLISH_TEXT.split("\n\n")[:4]


@pytest.mark.parametrize(
    "text", [ENGLISH_TEXT, RUSSIAN_TEXT, "Welcome!\n\nCome in.", "“No.”\n\n" * 3 + ENGLISH_TEXT]
)
def test_read_html_includes_all_paragraphs_and_excludes_menus(text):
    assert read_single_record("a.html", make_html(text)).text == text


def test_read_html_removes_boilerplate_from_div_layout():
    page = f"""<title>Foxes | The Daily Paper</title><meta name="author" content="Zoë Hart">
        <link rel="canonical" href="https://example.org/foxes">
        <div id="top"><a href="/">Home</a> | <a href="/news">News</a></div>
        <div class="cookie-banner"><p>We use cookies to make this site work better.</p></div>
        <div class="post-content"><h1>Foxes</h1><p>{"</p><p>".join(PARAGRAPHS)}</p>
        <p class="share">Share this story with all of your friends today.</p>
        <p>It was <a href="/x">late</a>.<sup><a href="#n">[1]</a></sup></p></div>
        <div class="sidebar"><p>Our paper has been in the same family for ninety years.</p></div>
        <div id="comments"><p>What a lovely story this is, thank you for writing it!</p></div>"""
    record = read_single_record("a.html", page.encode())
    assert record.text.split("\n\n") == [*PARAGRAPHS, "It was late."]
    assert record.count_removed_words()["headline"] == 1
    assert (record.title, record.author) == ("Foxes", "Zoë Hart")
    assert record.url == "https://example.org/foxes"


def test_read_html_includes_short_lines_in_separate_divs():
    lines = [PARAGRAPHS[0], "“No.”", PARAGRAPHS[1], "Why?", "“No.”", *PARAGRAPHS[2:]]
    page = "".join(f'<div class="block"><div>{line}</div></div>' for line in lines)
    assert read_single_record("a.html", page.encode()).text.split("\n\n") == lines


def test_read_html_reads_whole_plain_page_except_scripts_and_hidden_text():
    page = """Loose <b>wo</b>rds<script>x()</script><p hidden>No</p><!-- no --><ul><li>One<li>Two
        </ul><p>Fish &amp; chips<br>Peas</p></body></html><p>Afterword"""
    text = read_single_record("a.htm", page.encode()).text
    assert text == "Loose words\n\nOne\n\nTwo\n\nFish & chips\nPeas\n\nAfterword"


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf-16"])
def test_read_html_decodes_non_utf8_encodings(encoding):
    page = make_html(RUSSIAN_TEXT).decode().replace("utf-8", encoding).encode(encoding)
    assert read_single_record("a.html", page).text == RUSSIAN_TEXT


def test_read_html_rejects_page_with_only_menus():
    assert "no article" in get_read_error("a.html", make_html(""))


def test_read_html_rejects_excessive_nesting_instead_of_truncating():
    assert "formatting" in get_read_error("a.html", b"<p>Start</p>" + b"<div>" * 5000 + b"End")


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [("windows-1250", "cp1250", "Dvořák visited Łódź."), ("iso-8859-1", "cp1252", "It’s “late”…")],
)
def test_read_html_follows_declared_encoding(label, encoding, text):
    page = f'<meta charset="{label}"><p>{text}</p>'.encode(encoding)
    assert read_single_record("a.html", page).text == text


def test_read_html_keeps_list_numbers_and_gaps_but_not_edit_links():
    page = """<h2>Task<span>[edit]</span></h2><ol start="4"><li><p>Go <u>&nbsp;&nbsp;&nbsp;</u>.</p>
        <ol type="a"><li>in<li>on</ol><li value="9">Sit <input>.</ol>"""
    paragraphs, _ = read_with_hints(".html", page.encode())
    assert paragraphs == ["Task", "4. Go _____.", "a. in", "b. on", "9. Sit _____."]


def test_read_html_marks_apparatus_that_the_markup_identifies():
    page = """<p>Son of man,<a epub:type="noteref">1</a><span class="lnum">20</span></p>
        <section role="doc-endnotes"><p>See <i>Ezekiel</i>.</p></section>"""
    assert read_with_hints(".html", page.encode()) == (
        ["Son of man,¹ 20", "See Ezekiel."],
        [("note-mark", "¹"), ("line-number", "20"), ("notes", "See Ezekiel.")],
    )


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<title>Why We Sleep – My Blog</title><h1>My Blog</h1>", "Why We Sleep"),
        ("<title>My Blog - Sleep</title><meta property=og:site_name content='My Blog'>", "Sleep"),
        ("<title>Sleep – A History | Blog</title><h1>Sleep – A History</h1>", "Sleep – A History"),
        ("<title>Sleep – why we need it</title>", "Sleep – why we need it"),
        ("<title>Sleep - Part 2</title>", "Sleep - Part 2"),
        ("<h1>Sleep [edit]</h1>", "Sleep"),
    ],
)
def test_read_html_finds_title_without_site_name(markup, title):
    assert read_single_record("a.html", f"{markup}<p>Text.</p>".encode()).title == title


def test_read_html_marks_opening_subheading_that_repeats_the_title():
    page = f"<title>Foxes</title><article><h2>Foxes</h2><p>{PARAGRAPHS[0]}</p></article>"
    assert read_single_record("a.html", page.encode()).text == PARAGRAPHS[0]
