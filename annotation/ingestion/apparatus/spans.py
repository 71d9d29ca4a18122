"""The kinds of apparatus, and the character ranges that they occupy in a text."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple


class ApparatusKind(StrEnum):
    """A kind of content that is not part of a reading passage. The values are stored and public."""

    QUESTIONS = "questions"
    ANSWER_KEY = "answer-key"
    INSTRUCTIONS = "instructions"
    NAME_LINE = "name-line"
    GLOSSARY = "glossary"
    OTHER_LANGUAGE = "other-language"
    LICENCE = "licence"
    REFERENCES = "references"
    NOTES = "notes"
    CONTENTS = "contents"
    TEASERS = "teasers"
    CAPTION = "caption"
    NOTE_MARK = "note-mark"
    LINE_NUMBER = "line-number"
    SECTION_NUMBER = "section-number"
    TIMESTAMP = "timestamp"
    SPEAKER_LABEL = "speaker-label"
    HEADLINE = "headline"


# The kinds that recur throughout a passage, a few characters at a time.
INLINE_KINDS = frozenset(
    {
        ApparatusKind.NOTE_MARK,
        ApparatusKind.LINE_NUMBER,
        ApparatusKind.SECTION_NUMBER,
        ApparatusKind.TIMESTAMP,
        ApparatusKind.SPEAKER_LABEL,
    }
)


class ApparatusSpan(NamedTuple):
    """The characters `start:end` of a text. `is_kept` is True if they stay in the passage."""

    start: int
    end: int
    kind: ApparatusKind
    is_kept: bool = False


def make_spans(matches: Iterable[re.Match[str]], kind: ApparatusKind) -> list[ApparatusSpan]:
    return [ApparatusSpan(*match.span(), kind) for match in matches]


def merge_spans(text: str, spans: Iterable[ApparatusSpan]) -> tuple[ApparatusSpan, ...]:
    """Return `spans` of `text` in order and without overlaps. The earlier or longer span wins.

    Spans of one kind that are separated only by whitespace become one span.
    """
    merged_spans: list[ApparatusSpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        previous = merged_spans[-1] if merged_spans else None
        if previous and span.start < previous.end:
            continue
        if previous and previous.kind == span.kind and not text[previous.end : span.start].strip():
            merged_spans[-1] = previous._replace(end=span.end)
        else:
            merged_spans.append(span)
    return tuple(merged_spans)
