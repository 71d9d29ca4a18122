"""Splits a text at overlapping highlights and renders them as HTML `<mark>` elements."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from scoring.engine.spans import Span


class Highlight(NamedTuple):
    """A range of character offsets to highlight. `end` is exclusive."""

    start: int
    end: int
    css_class: str = ""
    tooltip: str = ""
    element_id: str = ""  # of an empty element at `start`, as the target of a link


def split_at_highlights(
    body: str, span: Span, highlights: Iterable[Highlight]
) -> Iterator[tuple[str, list[Highlight]]]:
    """Split `span` of `body` at every start and end of `highlights`.

    Yield each segment's text with the highlights that cover it.
    """
    # In descending order, so that `pop` returns the highlight that starts next.
    pending = sorted(
        (
            highlight
            for highlight in highlights
            if highlight.start < span.end and highlight.end > span.start
        ),
        reverse=True,
    )
    inner_offsets = {
        offset
        for highlight in pending
        for offset in (highlight.start, highlight.end)
        if span.start < offset < span.end
    }
    active: list[Highlight] = []
    for start, end in pairwise(sorted({span.start, span.end, *inner_offsets})):
        while pending and pending[-1].start <= start:
            active.append(pending.pop())
        active = [highlight for highlight in active if highlight.end > start]
        yield body[start:end], list(active)


def render_highlighted_html(body: str, span: Span, highlights: Iterable[Highlight]) -> SafeString:
    """Return `span` of `body` as escaped HTML, with a `<mark>` around each highlighted segment."""
    parts: list[str] = []
    offset = span.start
    for text, covering_highlights in split_at_highlights(body, span, highlights):
        parts += (
            format_html('<span id="{}"></span>', highlight.element_id)
            for highlight in covering_highlights
            if highlight.element_id and highlight.start == offset
        )
        parts.append(_render_segment(text, covering_highlights))
        offset += len(text)
    return SafeString("".join(parts))


def _render_segment(text: str, highlights: list[Highlight]) -> str:
    if not highlights:
        return escape(text)
    css_classes = " ".join(sorted({highlight.css_class for highlight in highlights}))
    if not css_classes:
        return format_html("<mark>{}</mark>", text)
    tooltips = dict.fromkeys(highlight.tooltip for highlight in highlights if highlight.tooltip)
    title = "; ".join(tooltips)
    return format_html('<mark class="{}" title="{}">{}</mark>', css_classes, title, text)
