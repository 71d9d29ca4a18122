"""A whole text with its apparatus spans, from which the reading passage is derived."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from annotation.ingestion.apparatus.spans import ApparatusKind, ApparatusSpan
from annotation.ingestion.text.line_joining import join_caption_lines, unwrap_lines
from annotation.ingestion.text.normalization import assemble_text

# Replaces a removed span, so that an emptied line differs from a paragraph break.
REMOVAL_MARKER = "\0"


@dataclass(frozen=True)
class SourceText:
    """The whole of a text. Its `spans` are in order and do not overlap.

    If it has timestamps or line numbers, `body` has the line breaks of the original.
    """

    body: str
    spans: tuple[ApparatusSpan, ...] = ()

    @cached_property
    def passage(self) -> str:
        """`body` without the spans that are not kept, and with interrupted sentences rejoined."""
        if not self.spans:
            return self.body
        segments, offset = [], 0
        for span in self.removed_spans:
            segments.append(self.body[offset : span.start])
            if "\n" in self.body[span.start : span.end]:
                segments.append("\n")  # The words on either side of `span` are on different lines.
            offset = span.end
        marked_text = REMOVAL_MARKER.join([*segments, self.body[offset:]])
        lines = [
            line
            for marked_line in marked_text.split("\n")
            if (line := " ".join(marked_line.replace(REMOVAL_MARKER, "").split()))
            or not marked_line
        ]
        if any(span.kind is ApparatusKind.TIMESTAMP for span in self.removed_spans):
            lines = join_caption_lines(lines)
        elif any(span.kind is ApparatusKind.LINE_NUMBER for span in self.spans):
            lines = unwrap_lines(assemble_text(lines).split("\n"))
        return assemble_text(lines)

    @property
    def removed_spans(self) -> list[ApparatusSpan]:
        return [span for span in self.spans if not span.is_kept]

    def get_span_text(self, span: ApparatusSpan) -> str:
        return self.body[span.start : span.end].strip()

    def count_removed_words(self) -> dict[str, int]:
        """Return the number of words outside the passage by kind, in order of first occurrence."""
        word_counts: Counter[str] = Counter()
        for span in self.removed_spans:
            word_counts[span.kind.value] += len(self.get_span_text(span).split())
        return dict(word_counts)

    def keep_spans(self, kept_spans: Container[ApparatusSpan]) -> SourceText:
        """Return a copy in which exactly the spans in `kept_spans` are part of the passage."""
        return SourceText(
            self.body, tuple(span._replace(is_kept=span in kept_spans) for span in self.spans)
        )

    def keep_all_spans(self) -> SourceText:
        return self.keep_spans(set(self.spans))
