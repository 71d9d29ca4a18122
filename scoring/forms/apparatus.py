"""The form that selects which apparatus of a text is part of its reading passage."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django import forms
from django.utils.text import Truncator

from annotation.ingestion.apparatus.source_text import SourceText
from annotation.ingestion.apparatus.spans import INLINE_KINDS, ApparatusKind, ApparatusSpan

# A kind with more spans has one checkbox for all of them.
MAX_SEPARATE_SPAN_COUNT = 12
MAX_EXAMPLE_COUNT = 8
MAX_EXCERPT_LENGTH = 3000


class KindDescription(NamedTuple):
    name: str
    reason: str


KIND_DESCRIPTIONS = {
    ApparatusKind.QUESTIONS: KindDescription(
        "questions", "These are exercises. Their short lines make a text look easier than it is."
    ),
    ApparatusKind.ANSWER_KEY: KindDescription("answer key", "These are answers to the exercises."),
    ApparatusKind.INSTRUCTIONS: KindDescription("instructions", "This tells students what to do."),
    ApparatusKind.NAME_LINE: KindDescription("name line", "This is for students to fill in."),
    ApparatusKind.GLOSSARY: KindDescription("glossary", "This is a list of words to learn."),
    ApparatusKind.OTHER_LANGUAGE: KindDescription(
        "another language", "This is not in the language of the passage."
    ),
    ApparatusKind.LICENCE: KindDescription(
        "licence or imprint", "This is about the publication. Legal wording makes a text look hard."
    ),
    ApparatusKind.REFERENCES: KindDescription("references", "This is a list of sources."),
    ApparatusKind.NOTES: KindDescription("notes", "These are footnotes or endnotes."),
    ApparatusKind.CONTENTS: KindDescription("contents", "This is a table of contents."),
    ApparatusKind.TEASERS: KindDescription("other stories", "These advertise other articles."),
    ApparatusKind.CAPTION: KindDescription("captions", "These stand for pictures or sounds."),
    ApparatusKind.NOTE_MARK: KindDescription("note marks", "These point to notes or sources."),
    ApparatusKind.LINE_NUMBER: KindDescription("line numbers", "These count the printed lines."),
    ApparatusKind.SECTION_NUMBER: KindDescription(
        "section numbers", "These label pages, sections, paragraphs or sentences."
    ),
    ApparatusKind.TIMESTAMP: KindDescription(
        "timestamps", "These are times in a recording. They cut sentences into pieces."
    ),
    ApparatusKind.SPEAKER_LABEL: KindDescription("speakers’ names", "These say who speaks next."),
    ApparatusKind.HEADLINE: KindDescription("headline", "This is the title of the web page."),
}


@dataclass(frozen=True)
class ApparatusPart:
    """The spans of one kind that one checkbox controls."""

    description: KindDescription
    spans: list[ApparatusSpan]
    excerpt: str

    @property
    def key(self) -> str:
        return str(self.spans[0].start)

    @property
    def is_kept(self) -> bool:
        return all(span.is_kept for span in self.spans)


class ApparatusForm(forms.Form):
    """Has a checkbox for each part. `digest` identifies the source that it was rendered for."""

    digest = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, source: SourceText, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.source = source
        self.parts = _group_spans(source)
        self.current_digest = hashlib.sha256(repr(source).encode()).hexdigest()
        self.fields["keep"] = forms.MultipleChoiceField(
            required=False, choices=[(part.key, part.description.name) for part in self.parts]
        )

    def clean_digest(self) -> str:
        if self.cleaned_data["digest"] != self.current_digest:
            raise forms.ValidationError("The text has changed.", code="stale")
        return self.current_digest

    def get_checked_keys(self) -> list[str]:
        """Return the keys of the submitted parts, or of the kept parts if the form is unbound."""
        if self.is_bound:
            return list(self["keep"].value() or ())
        return [part.key for part in self.parts if part.is_kept]

    def build_source(self) -> SourceText:
        """Return the source in which exactly the checked parts are kept."""
        kept_keys = self.cleaned_data["keep"]
        kept_parts = [part for part in self.parts if part.key in kept_keys]
        return self.source.keep_spans({span for part in kept_parts for span in part.spans})


def get_removed_kind_names(spans: Iterable[ApparatusSpan]) -> list[str]:
    """Return the distinct names of the kinds of the `spans` that are not kept, in order."""
    return list(
        dict.fromkeys(KIND_DESCRIPTIONS[span.kind].name for span in spans if not span.is_kept)
    )


def _group_spans(source: SourceText) -> list[ApparatusPart]:
    """Return the parts of `source`, in the order of their first spans."""
    spans_by_kind = defaultdict(list)
    for span in source.spans:
        spans_by_kind[span.kind].append(span)
    span_groups: list[list[ApparatusSpan]] = []
    for kind, spans in spans_by_kind.items():
        if _is_inline(kind) or len(spans) > MAX_SEPARATE_SPAN_COUNT:
            span_groups.append(spans)
        else:
            span_groups += ([span] for span in spans)
    return [
        ApparatusPart(KIND_DESCRIPTIONS[spans[0].kind], spans, _build_excerpt(source, spans))
        for spans in sorted(span_groups)
    ]


def _is_inline(kind: ApparatusKind) -> bool:
    return kind in INLINE_KINDS or kind is ApparatusKind.CAPTION


def _build_excerpt(source: SourceText, spans: list[ApparatusSpan]) -> str:
    span_texts = list(dict.fromkeys(map(source.get_span_text, spans)))
    if _is_inline(spans[0].kind):
        examples = [" ".join(text.split()) for text in span_texts[:MAX_EXAMPLE_COUNT]]
        excerpt = " · ".join([*examples, "…"] if len(span_texts) > len(examples) else examples)
    else:
        excerpt = "\n".join(span_texts).replace("\n\n", "\n")
    return Truncator(excerpt[: MAX_EXCERPT_LENGTH + 1]).chars(MAX_EXCERPT_LENGTH)
