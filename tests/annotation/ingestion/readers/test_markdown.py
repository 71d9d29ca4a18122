"""Tests for the Markdown reader."""

from tests.annotation.ingestion.helpers import get_read_error, read_single_record

MARKDOWN_SOURCE = """---
title: "Soup: a story"
author: Zoë
---
# Lunch

The **soup** is `hot`, with [bread](https://example.org) &amp; 2 * 3 eggs. ![A bowl](a.png)

    An indented *paragraph*.

> - One
> - Two

| Tea | £1 |
| --- | --- |
"""


def test_read_markdown_strips_markup_and_parses_front_matter():
    record = read_single_record("a.md", MARKDOWN_SOURCE.replace("\n", "\r\n").encode())
    assert (record.title, record.author) == ("Soup: a story", "Zoë")
    assert record.text.split("\n\n") == [
        "Lunch",
        "The soup is hot, with bread & 2 * 3 eggs.",
        "An indented paragraph.",
        "One",
        "Two",
        "Tea",
        "£1",
    ]


def make_nested_list(depth):
    return "".join(f"{'  ' * level}- Item\n" for level in range(depth))


def test_read_markdown_reads_deep_list_and_the_text_after_it():
    record = read_single_record("a.md", f"# Plan\n{make_nested_list(30)}\nThe end.".encode())
    assert record.text.split("\n\n") == ["Plan", *["Item"] * 30, "The end."]
    assert record.title == "Plan"


def test_read_markdown_rejects_excessive_nesting_instead_of_truncating():
    assert "formatting" in get_read_error("a.md", make_nested_list(60).encode())


def test_read_markdown_parses_front_matter_without_final_newline():
    record = read_single_record("a.md", b"---\ntitle: Soup\n---")
    assert (record.title, record.text) == ("Soup", "")
