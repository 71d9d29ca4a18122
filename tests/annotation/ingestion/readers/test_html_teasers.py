"""Tests for marking the boxes of links after an article."""

import pytest

from annotation.ingestion.apparatus.hints import extract_hints
from annotation.ingestion.readers.html import iter_blocks, join_blocks, parse_html
from annotation.ingestion.readers.html_teasers import mark_teasers
from tests.annotation.ingestion.helpers import ENGLISH_TEXT


def test_mark_teasers_marks_only_link_boxes_after_the_article():
    page = parse_html(
        f"""<div><a href="/a">Nature</a></div><div><p>{ENGLISH_TEXT}</p></div>
        <div><p>The story ends here.</p></div>
        <div><h3><a href="/b">Owls at night</a></h3><p>Why do they hoot?</p></div>"""
    )
    text, spans = extract_hints(join_blocks(mark_teasers(list(iter_blocks(page)))).text)
    assert [text[span.start : span.end] for span in spans] == ["Owls at night", "Why do they hoot?"]


@pytest.mark.parametrize(
    ("article", "href", "expected_span_count"),
    [(ENGLISH_TEXT, "/owls", 3), (ENGLISH_TEXT, "#owls", 0), ("Our list.", "/owls", 0)],
    ids=["teasers", "sections", "recommendations"],
)
def test_mark_teasers_marks_final_summaries_under_linked_headlines(
    article, href, expected_span_count
):
    summary = f'<h3><a href="{href}">Owls</a></h3><p>Why do they hoot?</p>'
    page = parse_html(f"<main><p>{article}</p><h2>Around the site</h2>{summary * 2}</main>")
    blocks = [block for block in iter_blocks(page) if not block.link_character_count]
    _, spans = extract_hints(join_blocks(mark_teasers(blocks)).text)
    assert len(spans) == expected_span_count
