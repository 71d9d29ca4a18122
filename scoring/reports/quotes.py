"""Finds the words, phrases, grammar and sentences of a text that an `Evidence` describes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import filterfalse, islice
from operator import attrgetter
from typing import NamedTuple

from annotation.scales import CEFR
from scoring.engine.core.evidence import (
    Evidence,
    GrammarEvidence,
    PhraseEvidence,
    Ranking,
    SentenceEvidence,
    WordEvidence,
)
from scoring.engine.languages import load_language
from scoring.engine.passages import find_hardest_sentences
from scoring.engine.spans import Span, WordForm
from scoring.reports.grammar import list_grammar_points
from scoring.reports.spans import AnnotatedText
from scoring.reports.word_levels import MAX_CEFR_VALUE, WordLevels

MAX_EXCERPT_WORD_COUNT = 12
# A grammar match such as "which" is extended to this length, within its sentence.
MIN_GRAMMAR_WORD_COUNT = 4
WORD_PATTERN = re.compile(r"\S+")


class Quote(NamedTuple):
    span: Span
    excerpt: str  # the text at `span`, shortened or extended for display
    note: str  # its level, length or pattern name; may be empty
    pattern_key: str = ""  # of a grammar pattern

    @property
    def query_value(self) -> str:
        """The value of the report's `quote` parameter that marks this quote in the text."""
        return f"{self.span.start}-{self.span.end}"


@dataclass(frozen=True)
class QuoteFinder:
    annotated_text: AnnotatedText
    word_levels: WordLevels

    def iter_quotes(self, evidence: Evidence) -> Iterator[Quote]:
        """Yield the parts of the text that `evidence` describes, the best example first."""
        match evidence:
            case WordEvidence():
                return self._iter_word_quotes(evidence)
            case PhraseEvidence():
                return self._iter_phrase_quotes(evidence)
            case GrammarEvidence():
                return self._iter_grammar_quotes(evidence)
            case SentenceEvidence():
                return self._iter_sentence_quotes(evidence)

    def iter_form_quotes(self, forms: Iterable[WordForm]) -> Iterator[Quote]:
        """Quote the first occurrence of each of `forms` with its level, once per headword."""
        quoted_headwords = set()
        for form in forms:
            if form.headword not in quoted_headwords:
                quoted_headwords.add(form.headword)
                difficulty = self.word_levels.get_difficulty(form)
                note = self.word_levels.get_level_name(difficulty) if difficulty else ""
                yield self._quote_form(form, note)

    def _iter_word_quotes(self, evidence: WordEvidence) -> Iterator[Quote]:
        form_counts = self.annotated_text.vocabulary.form_counts
        forms = [form for form in form_counts if _passes_filters(form, evidence)]
        counts: Counter[str] = Counter()
        if evidence.is_used_once or evidence.ranking is Ranking.OCCURRENCE_COUNT:
            for form, count in form_counts.items():
                counts[form.headword] += count
        if evidence.is_used_once:
            forms = [form for form in forms if counts[form.headword] == 1]
        match evidence.ranking:
            case Ranking.DIFFICULTY:
                ranked_forms = self._rank_by_difficulty(forms)
                if evidence.ranks_undefined_words_last:
                    ranked_forms = self._defer_undefined_words(ranked_forms)
                return self.iter_form_quotes(ranked_forms)
            case Ranking.LENGTH:
                words = (form for form in forms if form.surface_form.isalpha())
                return self.iter_form_quotes(
                    sorted(words, key=lambda form: -len(form.surface_form))
                )
            case Ranking.OCCURRENCE_COUNT:
                first_forms = {form.headword: form for form in reversed(forms)}
                return (
                    self._quote_form(first_forms[headword], f"{count:,} times")
                    for headword, count in counts.most_common()
                    if count > 1 and headword in first_forms
                )

    def _iter_phrase_quotes(self, evidence: PhraseEvidence) -> Iterator[Quote]:
        text = self.annotated_text
        labels = {label for key, label in text.match_counts if key in evidence.pattern_keys}
        forms = [form for form in text.vocabulary.form_counts if form.phrase in labels]
        return self.iter_form_quotes(self._rank_by_difficulty(forms))

    def _iter_grammar_quotes(self, evidence: GrammarEvidence) -> Iterator[Quote]:
        text = self.annotated_text
        for pattern, _, level in list_grammar_points(text, self.word_levels.partition):
            span = (
                text.find_first_match(pattern.key) if pattern.key in evidence.pattern_keys else None
            )
            if span is None:
                continue
            sentence = text.spans.get_sentence_at(span.start)
            context_end = _find_end_of_words(text.body, span.start, MIN_GRAMMAR_WORD_COUNT)
            excerpt_span = Span(span.start, max(span.end, min(context_end, sentence.end)))
            note = f"{pattern.name}, {level.name}" if level else pattern.name
            yield Quote(span, _shorten(text.body, excerpt_span), note, pattern.key)

    def _iter_sentence_quotes(self, evidence: SentenceEvidence) -> Iterator[Quote]:
        body, sentences = self.annotated_text.body, self.annotated_text.spans.sentences
        if evidence.is_longest:
            ranked_sentences = sorted(sentences, key=attrgetter("word_count"), reverse=True)
        else:
            # A text of a few sentences has none that the report marks as the hardest.
            ranked_sentences = find_hardest_sentences(body, sentences) or sorted(
                sentences, key=attrgetter("difficulty"), reverse=True
            )
        for start, end, word_count, _ in ranked_sentences:
            span = Span(start, end)
            note = f"{word_count} word{'' if word_count == 1 else 's'}"
            yield Quote(span, _shorten(body, span), note)

    def _rank_by_difficulty(self, forms: list[WordForm]) -> Iterator[WordForm]:
        """Order `forms` by the lexicon's value, which the model reads, and then by frequency.

        A form that the school has moved to an easier level is omitted.
        """
        counts = self.annotated_text.vocabulary.form_counts
        ranked_forms = sorted(forms, key=lambda form: (-_get_capped_value(form), -counts[form]))
        return filterfalse(self._is_lowered_by_school, ranked_forms)

    def _is_lowered_by_school(self, form: WordForm) -> bool:
        difficulty = self.word_levels.get_difficulty(form)
        if difficulty is None or not self.word_levels.has_estimates:
            return False
        return CEFR.get_level(difficulty.value).number < CEFR.get_level(form.level).number

    def _defer_undefined_words(self, forms: Iterable[WordForm]) -> Iterator[WordForm]:
        """Yield those of `forms` that the dictionary defines, and then the others."""
        dictionary = load_language(self.word_levels.partition.language.code).dictionary
        undefined_forms = []
        for form in forms:
            if dictionary and dictionary.get_senses(form.headword, form.pos):
                yield form
            else:
                undefined_forms.append(form)
        yield from undefined_forms

    def _quote_form(self, form: WordForm, note: str) -> Quote:
        span = self.annotated_text.vocabulary.find_first_span(form)
        return Quote(span, _shorten(self.annotated_text.body, span), note)


def _passes_filters(form: WordForm, evidence: WordEvidence) -> bool:
    return (
        form.level >= evidence.min_value
        and form.pos in evidence.pos
        and evidence.inflection in (None, form.inflection)
        and (not evidence.headword_pattern or bool(evidence.headword_pattern.search(form.headword)))
    )


def _get_capped_value(form: WordForm) -> float:
    return min(form.level, MAX_CEFR_VALUE)


def _find_end_of_words(body: str, start: int, word_count: int) -> int:
    """Return the offset in `body` after the first `word_count` words from `start`."""
    words = islice(WORD_PATTERN.finditer(body, start), word_count)
    return max((word.end() for word in words), default=start)


def _shorten(body: str, span: Span) -> str:
    """Return the text at `span`, truncated with an ellipsis after `MAX_EXCERPT_WORD_COUNT`."""
    end = _find_end_of_words(body, span.start, MAX_EXCERPT_WORD_COUNT)
    if end >= span.end:
        return body[span.start : span.end].rstrip(",;:")
    return body[span.start : end].rstrip(",;:") + "…"
