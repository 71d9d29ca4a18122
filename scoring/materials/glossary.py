"""Resolves a teacher's choice of glossary words to their occurrences and meanings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.library.word_keys import make_word_key
from scoring.engine.glosses import VocabularyOccurrence
from scoring.engine.spans import Span, WordForm
from scoring.reports.class_report import ClassReport
from scoring.reports.senses import list_sense_options

# The word panel's template writes this format: "bank|120|5f3a9c01".
CHOICE_PATTERN = re.compile(r"(?P<word>.+)\|(?P<offset>[0-9]{1,9})\|(?P<sense_key>\w*)")
NO_SENSE_KEY = "none"  # leaves the meaning blank


class GlossaryChoice(NamedTuple):
    word: str
    offset: int | None = None  # of the chosen occurrence
    sense_key: str = ""  # a `SenseOption.key`


class GlossaryItem(NamedTuple):
    spans: list[Span]  # several for a discontinuous phrase: "gave the hunt up"
    word: str
    meaning: str  # "" if the lexicon has none


def parse_glossary_choice(value: str) -> GlossaryChoice:
    """Parse a `word` query parameter, which matches `CHOICE_PATTERN` or is only a word."""
    if match := CHOICE_PATTERN.fullmatch(value):
        return GlossaryChoice(match["word"], int(match["offset"]), match["sense_key"])
    return GlossaryChoice(value)


def resolve_glossary(report: ClassReport, choices: Sequence[GlossaryChoice]) -> list[GlossaryItem]:
    """Return an item for each of `choices` that occurs in the selected range, in text order."""
    choice_by_key = {make_word_key(choice.word): choice for choice in choices if choice.word}
    if not choice_by_key:
        return []
    forms_by_key = _group_forms(report, choice_by_key)
    chosen_forms = {form for forms in forms_by_key.values() for form in forms}
    occurrences = list(report.selected_text.vocabulary.select_forms(chosen_forms.__contains__))
    items = []
    for key, choice in choice_by_key.items():
        if forms := forms_by_key.get(key):
            candidates = [occurrence for occurrence in occurrences if occurrence.form in forms]
            items.append(_build_item(report, choice, candidates))
        elif spans := next(_iter_unindexed_spans(report, choice.word), None):
            items.append(GlossaryItem(spans, choice.word, ""))
    return sorted({item.spans[0]: item for item in items}.values())


def _group_forms(
    report: ClassReport, choice_by_key: dict[str, GlossaryChoice]
) -> dict[str, set[WordForm]]:
    """Return the forms whose headword has each key, or else those whose surface form has it."""
    by_headword: dict[str, set[WordForm]] = defaultdict(set)
    by_surface_form: dict[str, set[WordForm]] = defaultdict(set)
    for form in report.selected_text.vocabulary.form_counts:
        for headword in {form.headword, report.word_levels.get_spelling(form)}:
            if (key := make_word_key(headword)) in choice_by_key:
                by_headword[key].add(form)
        if (key := make_word_key(form.surface_form)) in choice_by_key:
            by_surface_form[key].add(form)
    return by_surface_form | by_headword


def _build_item(
    report: ClassReport, choice: GlossaryChoice, candidates: list[VocabularyOccurrence]
) -> GlossaryItem:
    if (offset := choice.offset) is None:
        # The hardest use is the one that the report marks: "his will", and not the modal.
        occurrence = max(candidates, key=lambda candidate: candidate.form.level)
    else:
        # The nearest use, because an edit may have moved the chosen one.
        occurrence = min(candidates, key=lambda candidate: abs(candidate.extent.start - offset))
    spelling = report.word_levels.get_spelling(occurrence.form)
    return GlossaryItem(
        occurrence.spans, spelling, _get_meaning(report, occurrence, choice.sense_key)
    )


def _get_meaning(report: ClassReport, occurrence: VocabularyOccurrence, sense_key: str) -> str:
    """Return the definition of the sense `sense_key`, or else of the sense that fits best."""
    if sense_key == NO_SENSE_KEY:
        return ""
    senses = list_sense_options(occurrence, report.annotated_text, report.partition)
    chosen_senses = [sense for sense in senses if sense.key == sense_key] or senses
    return chosen_senses[0].definition if chosen_senses else ""


def _iter_unindexed_spans(report: ClassReport, word: str) -> Iterator[list[Span]]:
    """Yield the spans of `word` as the label of a match, then as one word of a phrase."""
    span_index = report.selected_spans
    for start, _, match in span_index.matches.select_values(lambda match: match.label == word):
        yield match.get_absolute_spans(start)
    for start, end, _ in span_index.words.select_values(lambda form: form.lemma == word):
        yield [Span(start, end)]
