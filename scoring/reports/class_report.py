"""A text's report for one class level: highlights, vocabulary, grammar and paragraph levels."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from math import ceil
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.utils.safestring import SafeString

from annotation.models import Text
from annotation.partitions import Partition
from annotation.scales import Level
from scoring.engine import passages
from scoring.engine.core.patterns import Pattern
from scoring.engine.explanations import PredictionReason
from scoring.engine.languages import load_language
from scoring.engine.spans import SentenceSpan, Span, SpanIndex
from scoring.highlighting import Highlight, render_highlighted_html
from scoring.inference.effective_level import get_assigned_levels
from scoring.reports.grammar import GrammarPoint, count_grammar_patterns, list_grammar_points
from scoring.reports.quotes import QuoteFinder
from scoring.reports.reasons import QuotedReason, quote_reasons
from scoring.reports.spans import AnnotatedText, load_annotated_text
from scoring.reports.vocabulary import (
    ClassVocabulary,
    VocabularyEntry,
    build_class_vocabulary,
    build_expression_entries,
)
from scoring.reports.word_levels import WordLevels

WORDS_PER_PAGE = 2500
# A long text gets a level for each paragraph, and the option to show its easiest passage.
MIN_LONG_TEXT_WORD_COUNT = 150
MAX_PARAGRAPH_WORD_COUNT = 300
# A paragraph or passage with fewer words gets no level.
MIN_SCORED_WORD_COUNT = 20
# A line with fewer characters can be verse or a list item.
MIN_PROSE_LINE_LENGTH = 80
# Heuristic reading speeds of a class at the easiest and at the hardest level.
MIN_WORDS_PER_MINUTE = 75
MAX_WORDS_PER_MINUTE = 200
QUOTE_TOOLTIP = "the example that you chose"
LINE_PATTERN = re.compile(r"[^\n]+")


class Paragraph(NamedTuple):
    start: int  # the offset in the body
    html: SafeString
    level: Level | None
    has_soft_break: bool


def iter_line_spans(body: str, span: Span) -> Iterator[Span]:
    """Yield the span of each non-empty line within `span` of `body`."""
    return (Span(*line.span()) for line in LINE_PATTERN.finditer(body, *span))


def is_followed_by_soft_break(body: str, line: Span) -> bool:
    """Return whether `line` is short and the next line is not blank, as in verse or a list."""
    is_short = line.end - line.start < MIN_PROSE_LINE_LENGTH
    return is_short and bool(body[line.end : line.end + 2].strip())


@dataclass(frozen=True)
class ClassReport:
    """The vocabulary, grammar and highlighted paragraphs of `text` for a class at `class_level`.

    `pattern_key` selects the grammar pattern to highlight. `passage_word_count` restricts the
    report to the easiest passage of about that length. `quote_span` is marked, and is on the
    default page.
    """

    text: Text
    partition: Partition
    class_level: Level
    pattern_key: str = ""
    passage_word_count: int | None = None
    page_number: str | None = None
    quote_span: Span | None = None

    @cached_property
    def word_levels(self) -> WordLevels:
        return WordLevels(self.partition)

    @cached_property
    def annotated_text(self) -> AnnotatedText:
        return load_annotated_text(self.text, self.word_levels.phrase_matcher)

    @property
    def full_text_spans(self) -> SpanIndex:
        return self.annotated_text.spans

    @cached_property
    def selected_range(self) -> Span:
        """The span of the easiest passage if `passage_word_count` is set, else of the body."""
        body = self.text.body
        if self.passage_word_count:
            return passages.find_easiest_passage(
                body, self.full_text_spans.sentences, self.passage_word_count
            )
        return Span(0, len(body))

    @cached_property
    def selected_text(self) -> AnnotatedText:
        return self.annotated_text.restrict_to_span(self.selected_range)

    @property
    def selected_spans(self) -> SpanIndex:
        return self.selected_text.spans

    @property
    def is_passage(self) -> bool:
        return self.selected_range != (0, len(self.text.body))

    @property
    def is_long(self) -> bool:
        return self.text.word_count >= MIN_LONG_TEXT_WORD_COUNT

    @cached_property
    def word_count(self) -> int:
        return passages.count_sentence_words(self.selected_spans.sentences)

    @property
    def level(self) -> Level | None:
        return self._estimate_level(self.selected_spans.sentences)

    @property
    def words_per_minute(self) -> int:
        """The class's reading speed: linear in its level, and rounded to a multiple of 5."""
        fraction = (self.class_level.number - 1) / (len(self.partition.scale.levels) - 1)
        speed = MIN_WORDS_PER_MINUTE + (MAX_WORDS_PER_MINUTE - MIN_WORDS_PER_MINUTE) * fraction
        return 5 * round(speed / 5)

    @property
    def reading_time_minutes(self) -> int:
        return ceil(self.word_count / self.words_per_minute)

    @cached_property
    def vocabulary(self) -> ClassVocabulary:
        return build_class_vocabulary(
            self.selected_text.vocabulary.form_counts, self.word_levels, self.class_level
        )

    @property
    def has_word_levels(self) -> bool:
        return self.word_levels.has_estimates or bool(self.vocabulary.forms_above_level)

    @property
    def has_phrases_above_level(self) -> bool:
        return any(form.phrase for form in self.vocabulary.forms_above_level)

    @cached_property
    def patterns(self) -> dict[str, Pattern]:
        language = load_language(self.partition.language.code)
        return {pattern.key: pattern for pattern in language.patterns}

    @cached_property
    def expression_names(self) -> dict[str, str]:
        """The names, by key, of the vocabulary patterns whose matches have no level.

        These are Russian's rare words, and the phrases of a text that awaits reanalysis.
        """
        phrases = {form.phrase for form in self.full_text_spans.words.distinct_values}
        keys = {key for key, label in self.selected_text.match_counts if label not in phrases}
        return {
            key: pattern.name.lower()
            for key, pattern in self.patterns.items()
            if not pattern.is_grammar and key in keys
        }

    @cached_property
    def expressions(self) -> list[VocabularyEntry]:
        """The most frequent expressions that are not already among the suggested words."""
        suggested_labels = {entry.label for entry in self.vocabulary.suggested_entries}
        entries = build_expression_entries(self.selected_text.match_counts, self.expression_names)
        return [entry for entry in entries if entry.label not in suggested_labels]

    @cached_property
    def grammar_counts(self) -> list[tuple[Pattern, int]]:
        return count_grammar_patterns(self.selected_text, self.partition)

    @property
    def grammar_groups(self) -> list[tuple[bool, list[GrammarPoint]]]:
        """The text's grammar points, hardest first, grouped by whether they are above the class."""
        points = list_grammar_points(self.selected_text, self.partition)
        groups = groupby(points, lambda point: point.is_above(self.class_level))
        return [(is_above_class, list(group)) for is_above_class, group in groups]

    @property
    def selected_pattern(self) -> Pattern | None:
        return self.patterns.get(self.pattern_key)

    @cached_property
    def highlighted_grammar_names(self) -> dict[str, str]:
        """The name of the selected grammar pattern, or else of the default ones, by key."""
        if self.selected_pattern and self.selected_pattern.is_grammar:
            return {self.selected_pattern.key: self.selected_pattern.name}
        return {
            key: pattern.name
            for key, pattern in self.patterns.items()
            if pattern.is_highlighted_by_default
        }

    @cached_property
    def page(self) -> Page[Span]:
        """The requested page. Its only item is the span of the body to display."""
        page_spans = passages.split_span_evenly(
            self.selected_range, self.selected_spans.sentences, WORDS_PER_PAGE
        )
        return Paginator(page_spans, 1).get_page(
            self.page_number or self._find_default_page_number(page_spans)
        )

    def quote_reasons(self, reasons: Iterable[PredictionReason]) -> list[QuotedReason]:
        """Return `reasons` with quotes from the whole text."""
        return quote_reasons(reasons, QuoteFinder(self.annotated_text, self.word_levels))

    def iter_paragraphs(self) -> Iterator[Paragraph]:
        """Yield the highlighted paragraphs of the current page, splitting long ones."""
        body, page_span = self.text.body, self.page[0]
        highlights = self._build_highlights(page_span)
        for line in iter_line_spans(body, page_span):
            sentences = self.full_text_spans.get_sentences_in(line)
            for span in passages.split_span_evenly(line, sentences, MAX_PARAGRAPH_WORD_COUNT):
                level = (
                    self._estimate_level(self.full_text_spans.get_sentences_in(span))
                    if self.is_long
                    else None
                )
                yield Paragraph(
                    span.start,
                    render_highlighted_html(body, span, highlights),
                    level,
                    is_followed_by_soft_break(body, span),
                )

    def _find_default_page_number(self, page_spans: list[Span]) -> int:
        """Return the page with the quote, or else with the selected pattern's first match."""
        span = self.quote_span
        if span is None and self.selected_pattern:
            span = self.selected_text.find_first_match(self.pattern_key)
        return max(1, sum(page.start <= span.start for page in page_spans)) if span else 1

    def _build_highlights(self, page_span: Span) -> list[Highlight]:
        """Highlight the words above the class level, the hardest sentences and the patterns."""
        span_index = self.full_text_spans.select_span(page_span)
        highlights = [
            *self._iter_vocabulary_highlights(page_span),
            *self._iter_quote_highlights(page_span),
        ]
        for sentence in passages.find_hardest_sentences(self.text.body, span_index.sentences):
            highlights.append(
                Highlight(
                    sentence.start, sentence.end, "hard-sentence", "one of the hardest sentences"
                )
            )
        for start, _, match in span_index.matches:
            if name := self.expression_names.get(match.key):
                tooltip = f"{match.label} ({name})"
                highlights += (
                    Highlight(*span, "expression", tooltip)
                    for span in match.get_absolute_spans(start)
                )
            elif name := self.highlighted_grammar_names.get(match.key):
                highlights += (
                    Highlight(*span, "grammar", name) for span in match.get_absolute_spans(start)
                )
        return highlights

    def _iter_vocabulary_highlights(self, page_span: Span) -> Iterator[Highlight]:
        forms_above_level = self.vocabulary.forms_above_level
        for spans, form in self.selected_text.vocabulary.select_span(page_span):
            if level_name := forms_above_level.get(form):
                css_class = "above-level expression" if form.phrase else "above-level"
                tooltip = f"{self.word_levels.get_spelling(form)}: {level_name}"
                yield from (Highlight(*span, css_class, tooltip) for span in spans)

    def _iter_quote_highlights(self, page_span: Span) -> Iterator[Highlight]:
        """Highlight the quote and, if it is a word or phrase, the other uses of its headword."""
        if self.quote_span is None:
            return
        yield Highlight(*self.quote_span, "quoted", QUOTE_TOOLTIP, element_id="quote")
        quoted_item = self.annotated_text.find_occurrence(self.quote_span.start)
        if quoted_item and quoted_item.extent == self.quote_span and not self.selected_pattern:
            for spans, form in self.selected_text.vocabulary.select_span(page_span):
                if form.headword == quoted_item.form.headword:
                    yield from (Highlight(*span, "quoted", QUOTE_TOOLTIP) for span in spans)

    def _estimate_level(self, sentences: list[SentenceSpan]) -> Level | None:
        """Return the level of the text's difficulty plus the relative difficulty of `sentences`.

        Return None if the text has no level, or `sentences` has too few words.
        """
        if (
            self._baseline is None
            or passages.count_sentence_words(sentences) < MIN_SCORED_WORD_COUNT
        ):
            return None
        text_difficulty, mean_difficulty = self._baseline
        return self.partition.scale.get_level(
            text_difficulty + passages.compute_relative_difficulty(sentences, mean_difficulty)
        )

    @cached_property
    def _baseline(self) -> tuple[float, float] | None:
        """The text's effective difficulty and its mean sentence difficulty, if it has both."""
        assigned_levels = get_assigned_levels(self.text, self.partition.scale)
        sentences = self.full_text_spans.sentences
        if not (assigned_levels and sentences):
            return None
        return assigned_levels[0].difficulty, passages.compute_mean_difficulty(sentences)
