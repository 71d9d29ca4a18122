"""Builds a handout's content, including line numbers, for both the HTML and DOCX renderers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scoring.engine.languages import load_language
from scoring.engine.spans import Span
from scoring.highlighting import Highlight, split_at_highlights
from scoring.materials.glossary import GlossaryChoice, resolve_glossary
from scoring.reports.class_report import ClassReport, is_followed_by_soft_break, iter_line_spans

LINE_NUMBER_INTERVAL = 5
# The maximum number of characters on each side of a glossary word.
MAX_CONTEXT_LENGTH = 45
MEANINGS_NOTE = "The meanings are model-written."

type TextRuns = list[tuple[str, bool]]  # (text, is_bold); glossary words are bold


class HandoutLine(NamedTuple):
    label: str  # the line number, or "" on an unnumbered line
    runs: TextRuns


class GlossaryRow(NamedTuple):
    """A headword, with the line number, context and meaning of one occurrence."""

    word: str
    line_number: int
    context: TextRuns
    meaning: str


@dataclass(frozen=True)
class Handout:
    title: str
    language: str
    paragraphs: list[list[HandoutLine]]
    glossary: list[GlossaryRow]
    attribution: str

    @property
    def glossary_note(self) -> str:
        return MEANINGS_NOTE if any(row.meaning for row in self.glossary) else ""


def build_handout(report: ClassReport, choices: Sequence[GlossaryChoice]) -> Handout:
    """Wrap and number the lines of `report.selected_range`, and build the glossary."""
    text, body = report.text, report.text.body
    items = resolve_glossary(report, choices)
    item_highlights = [Highlight(*span) for item in items for span in item.spans]
    max_length = load_language(text.language.code).handout_line_length
    # Matches as many whole words as fit, or else the start of a word that is longer than a line.
    line_pattern = re.compile(rf"\S.{{0,{max_length - 1}}}(?= |$)|\S{{{max_length}}}")
    line_offsets: list[int] = []
    paragraphs: list[list[HandoutLine]] = [[]]
    for paragraph_span in iter_line_spans(body, report.selected_range):
        highlights = [
            highlight for highlight in item_highlights if highlight.end > paragraph_span.start
        ]
        for line_match in line_pattern.finditer(body, *paragraph_span):
            line_offsets.append(line_match.start())
            line_number = len(line_offsets)
            is_numbered = line_number == 1 or line_number % LINE_NUMBER_INTERVAL == 0
            runs = _split_into_runs(body, Span(*line_match.span()), highlights)
            paragraphs[-1].append(HandoutLine(str(line_number) if is_numbered else "", runs))
        if not is_followed_by_soft_break(body, paragraph_span):
            paragraphs.append([])
    glossary = [
        GlossaryRow(
            item.word,
            line_number=bisect_right(line_offsets, item.spans[0].start),
            context=_extract_context(report, [Highlight(*span) for span in item.spans]),
            meaning=item.meaning,
        )
        for item in items
    ]
    return Handout(
        title=text.title,
        language=text.language.code,
        paragraphs=[lines for lines in paragraphs if lines],
        glossary=glossary,
        attribution=" ".join(_iter_attribution_sentences(report)),
    )


def _split_into_runs(body: str, span: Span, highlights: Sequence[Highlight]) -> TextRuns:
    segments = split_at_highlights(body, span, highlights)
    return [(text, bool(segment_highlights)) for text, segment_highlights in segments]


def _extract_context(report: ClassReport, occurrence: Sequence[Highlight]) -> TextRuns:
    """Return the sentence around `occurrence`, truncated to `MAX_CONTEXT_LENGTH` on each side."""
    body = report.text.body
    word_start, word_end = occurrence[0].start, occurrence[-1].end
    sentence = report.selected_spans.get_sentences_in(Span(0, word_start + 1))[-1]
    start, end = sentence.start, sentence.end
    # Truncate at a space, or at the word itself if there is no space within the limit.
    if word_start - start > MAX_CONTEXT_LENGTH:
        space_offset = body.find(" ", word_start - MAX_CONTEXT_LENGTH, word_start)
        start = word_start if space_offset == -1 else space_offset + 1
    if end - word_end > MAX_CONTEXT_LENGTH:
        space_offset = body.rfind(" ", word_end, word_end + MAX_CONTEXT_LENGTH)
        end = word_end if space_offset == -1 else space_offset
    return [
        ("… " if start > sentence.start else "", False),
        *_split_into_runs(body, Span(start, end), occurrence),
        (" …" if end < sentence.end else "", False),
    ]


def _iter_attribution_sentences(report: ClassReport) -> Iterator[str]:
    text = report.text
    if report.is_passage:
        yield "An extract."
    if source := ", ".join(filter(None, (text.author, text.collection, text.url))):
        yield f"Source: {source.rstrip('.')}."
    if text.licence:
        yield f"Licence: {text.licence.rstrip('.')}."
