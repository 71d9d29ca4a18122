"""Lets a reader mark apparatus that only the file's markup identifies.

A hint is a pair of Unicode noncharacters around a part of one line. It needs no offsets, so it
stays valid while the text is concatenated, split into chapters and normalized.
"""

import re

from annotation.ingestion.apparatus.spans import ApparatusKind, ApparatusSpan

END_MARKER = "\ufdd0"
START_MARKERS = {kind: chr(ord(END_MARKER) + index) for index, kind in enumerate(ApparatusKind, 1)}
KINDS_BY_MARKER = {marker: kind for kind, marker in START_MARKERS.items()}
MARKER_PATTERN = re.compile("[\ufdd0-\ufdef]")
LINE_CONTENT_PATTERN = re.compile(r"\S(?:.*\S)?")


def mark_apparatus(text: str, kind: ApparatusKind) -> str:
    """Return `text` with each of its lines marked as `kind`, replacing any hints inside it."""
    return LINE_CONTENT_PATTERN.sub(rf"{START_MARKERS[kind]}\g<0>{END_MARKER}", remove_hints(text))


def remove_hints(text: str) -> str:
    """Return `text` without its markers. The marked characters remain."""
    return MARKER_PATTERN.sub("", text)


def extract_hints(text: str) -> tuple[str, list[ApparatusSpan]]:
    """Return `text` without its markers, and the marked spans. Unpaired markers are ignored."""
    spans = []
    start, kind = 0, None
    for marker_count, match in enumerate(MARKER_PATTERN.finditer(text)):
        offset = match.start() - marker_count
        if kind and match[0] == END_MARKER and offset > start:
            spans.append(ApparatusSpan(start, offset, kind))
        start, kind = offset, KINDS_BY_MARKER.get(match[0])
    return remove_hints(text), spans


def is_marked_line(line: str) -> bool:
    """Return whether one hint covers the whole of `line`."""
    return line[:1] in KINDS_BY_MARKER and line.find(END_MARKER) == len(line) - 1
