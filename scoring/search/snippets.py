"""Builds the highlighted excerpt that shows where a text matches a keyword query."""

from collections import deque

from django.utils.safestring import SafeString

from annotation.models import Text
from scoring.engine.spans import Span
from scoring.engine.stems import iter_stem_spans
from scoring.highlighting import Highlight, render_highlighted_html
from scoring.search.full_text import KeywordQuery

# Both lengths are in characters.
LEADING_CONTEXT_LENGTH = 70
SNIPPET_LENGTH = 220


def build_snippet(text: Text, query: KeywordQuery) -> SafeString:
    """Return HTML for the excerpt around the first match of `query` in the body of `text`.

    If only the title matches, the excerpt is the start of the body.
    """
    matches = _find_match_spans(text, query)
    excerpt = _get_excerpt_span(text.body, matches[0] if matches else Span(0, 0))
    html = render_highlighted_html(text.body, excerpt, [Highlight(*span) for span in matches])
    prefix = "…" if excerpt.start > 0 else ""
    suffix = "…" if excerpt.end < len(text.body) else ""
    return SafeString(prefix + html + suffix)


def _find_match_spans(text: Text, query: KeywordQuery) -> list[Span]:
    """Return the spans that match `query`, up to `SNIPPET_LENGTH` characters after the first."""
    matches: list[Span] = []
    max_phrase_length = max(len(phrase) for phrase in query.phrases)
    window: deque[tuple[str, int]] = deque(maxlen=max_phrase_length)  # (stem, start offset)
    final_stems = {phrase[-1] for phrase in query.phrases}
    for stem, start, end in iter_stem_spans(text.body, text.language.code):
        if matches and start > matches[0].start + SNIPPET_LENGTH:
            break
        window.append((stem, start))
        if stem not in final_stems:
            continue
        for phrase in query.phrases:
            stems, start_offsets = zip(*list(window)[-len(phrase) :], strict=True)
            if stems == phrase:
                matches.append(Span(start_offsets[0], end))
    return matches


def _get_excerpt_span(body: str, first_match: Span) -> Span:
    """Return a span of `body` that contains `first_match`, trimmed to spaces where possible."""
    start = max(0, first_match.start - LEADING_CONTEXT_LENGTH)
    if start > 0:
        space_index = body.find(" ", start, first_match.start)
        if space_index >= 0:
            start = space_index + 1
    end = max(start + SNIPPET_LENGTH, first_match.end)
    if end >= len(body):
        return Span(start, len(body))
    trimmed_end = max(body.rfind(" ", start, end), first_match.end)
    return Span(start, trimmed_end or end)
