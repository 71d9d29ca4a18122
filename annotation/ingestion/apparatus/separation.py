"""Applies every apparatus finder to a text. Each finder takes linear time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from annotation.ingestion.apparatus import (
    exercises,
    imprints,
    labels,
    languages,
    numbering,
    sections,
    worksheets,
)
from annotation.ingestion.apparatus.hints import extract_hints, is_marked_line
from annotation.ingestion.apparatus.source_text import SourceText
from annotation.ingestion.apparatus.spans import (
    INLINE_KINDS,
    ApparatusKind,
    ApparatusSpan,
    merge_spans,
)
from annotation.ingestion.text.line_joining import unwrap_lines
from annotation.ingestion.text.normalization import assemble_text, split_normalized_lines

# With fewer words outside its exercises and sections, a text has no passage besides them.
MIN_PASSAGE_WORD_COUNT = 12
# These kinds are identified by the original line breaks.
LAYOUT_KINDS = frozenset({ApparatusKind.TIMESTAMP, ApparatusKind.LINE_NUMBER})
# Each classifier receives only the lines that the earlier ones left.
LINE_CLASSIFIERS = (
    imprints.find_gutenberg_boilerplate,
    imprints.find_imprints,
    exercises.find_exercises,
    sections.find_sections,
    sections.find_untitled_sections,
    sections.find_footnotes,
    sections.find_untitled_contents,
    languages.find_other_script_lines,
    languages.find_foreign_lines,
    sections.find_final_glossary,
    exercises.find_final_questions,
)
INLINE_FINDERS = (
    labels.find_speaker_labels,
    labels.find_bare_speaker_labels,
    labels.find_captions,
    labels.find_note_marks,
    languages.find_inline_translations,
    numbering.find_section_numbers,
)
LINE_PATTERN = re.compile(r"\S.*")


def separate_raw_text(raw_text: str) -> SourceText:
    """Normalize `raw_text`, which may contain hints, and find its apparatus."""
    lines = split_normalized_lines(raw_text)
    body, spans = extract_hints(assemble_text(lines))
    spans += _find_layout_spans(body)
    if not any(span.kind in LAYOUT_KINDS for span in spans):
        body, spans = extract_hints(assemble_text(_unwrap_unmarked_lines(lines)))
    return _build_source_text(body, spans)


def separate_stored_text(body: str) -> SourceText:
    """Find the apparatus of `body`, which is already normalized."""
    return _build_source_text(body, _find_layout_spans(body))


def separate_edited_text(body: str, original: SourceText) -> SourceText:
    """Find the apparatus of `body`, an edited version of `original`.

    An unchanged line of apparatus is still apparatus, even if only a hint identified it, and an
    unchanged span that was kept is still kept.
    """
    kinds_by_line = {
        line: span.kind
        for span in original.spans
        if span.kind not in INLINE_KINDS
        for line in original.get_span_text(span).split("\n")
    }
    for line in original.passage.split("\n"):
        kinds_by_line.pop(line, None)
    inherited_spans = [
        ApparatusSpan(*match.span(), kinds_by_line[match[0]])
        for match in LINE_PATTERN.finditer(body)
        if match[0] in kinds_by_line
    ]
    source = _build_source_text(body, [*inherited_spans, *_find_layout_spans(body)])
    kept_spans = [span for span in original.spans if span.is_kept]
    kept_kinds = {span.kind for span in kept_spans} - {span.kind for span in original.removed_spans}
    kept_texts = set(map(original.get_span_text, kept_spans))
    return source.keep_spans(
        {
            span
            for span in source.spans
            if span.kind in kept_kinds or source.get_span_text(span) in kept_texts
        }
    )


def _find_layout_spans(body: str) -> list[ApparatusSpan]:
    return numbering.find_timestamps(body) or numbering.find_line_numbers(body)


def _unwrap_unmarked_lines(lines: Iterable[str]) -> Iterator[str]:
    for is_marked, group in groupby(lines, is_marked_line):
        group_lines = list(group)
        yield from group_lines if is_marked else unwrap_lines(group_lines)


def _build_source_text(body: str, known_spans: Sequence[ApparatusSpan]) -> SourceText:
    """Return `body` with `known_spans` and the spans that the finders add. Some text remains."""
    inline_spans = [span for find_spans in INLINE_FINDERS for span in find_spans(body)]
    line_spans = _find_line_spans(body)
    for spans, min_word_count in (
        ([*known_spans, *line_spans, *inline_spans], MIN_PASSAGE_WORD_COUNT),
        ([*known_spans, *inline_spans], 1),
    ):
        source = SourceText(body, merge_spans(body, spans))
        if len(source.passage.split(maxsplit=min_word_count)) >= min_word_count:
            return source
    return SourceText(body)


def _find_line_spans(body: str) -> list[ApparatusSpan]:
    """Return a span for each line of `body` that is apparatus."""
    matches = list(LINE_PATTERN.finditer(body))
    lines = [match[0] for match in matches]
    kinds: list[ApparatusKind | None] = [None] * len(lines)
    for classify_lines in LINE_CLASSIFIERS:
        indexes = [index for index, kind in enumerate(kinds) if kind is None]
        for start, stop, kind in classify_lines([lines[index] for index in indexes]):
            for index in indexes[start:stop]:
                kinds[index] = kind
    for start, stop, kind in list(worksheets.find_exercise_remainders(lines, kinds)):
        kinds[start:stop] = [kind] * (stop - start)
    return [
        ApparatusSpan(*match.span(), line_kind)
        for match, line_kind in zip(matches, kinds, strict=True)
        if line_kind
    ]
