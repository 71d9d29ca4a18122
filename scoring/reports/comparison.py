"""Compares texts of one partition with a target level."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from annotation.models import Text
from annotation.partitions import Partition
from annotation.scales import Level
from scoring.engine.core.evidence import HARDEST_WORDS
from scoring.engine.passages import count_sentence_words
from scoring.engine.spans import WordForm
from scoring.inference.effective_level import AssignedLevel, get_assigned_levels
from scoring.models.results import get_score
from scoring.reports.grammar import GrammarPoint, list_grammar_points
from scoring.reports.quotes import Quote, QuoteFinder
from scoring.reports.scale_bar import (
    PredictionInterval,
    build_prediction_interval,
    compute_bar_percent,
)
from scoring.reports.spans import AnnotatedText, load_annotated_texts
from scoring.reports.vocabulary import build_class_vocabulary
from scoring.reports.word_levels import WordLevels

MAX_HARD_WORD_COUNT = 6


@dataclass(frozen=True)
class TextStatistics:
    word_count: int
    mean_sentence_length: float
    max_sentence_length: int
    known_word_ratio: float | None  # None on a scale of school grades
    hardest_words: list[Quote]  # above the target, if words have levels
    grammar_points: list[GrammarPoint]  # above the target, and those that have no level

    @property
    def has_grammar_levels(self) -> bool:
        return all(point.level for point in self.grammar_points)


@dataclass(frozen=True)
class TextComparison:
    """One text's level and statistics, relative to `target`."""

    partition: Partition
    target: Level
    assigned_level: AssignedLevel | None
    interval: PredictionInterval | None
    statistics: TextStatistics | None  # None until the text is analysed

    @property
    def level_difference(self) -> int | None:
        """The number of levels by which the text is harder than the target."""
        return (
            self.assigned_level.level.number - self.target.number if self.assigned_level else None
        )

    @property
    def level_distance(self) -> int:
        return abs(self.level_difference or 0)

    @property
    def is_target_in_interval(self) -> bool:
        return self.interval is not None and (
            self.interval.lower_level.number
            <= self.target.number
            <= self.interval.upper_level.number
        )

    @property
    def bar_percent(self) -> float | None:
        """The position of the text's effective level on the scale bar."""
        if self.assigned_level is None:
            return None
        return compute_bar_percent(self.assigned_level.difficulty, self.partition.scale)


def compare_texts(
    texts: Sequence[Text], partition: Partition, target: Level
) -> dict[int, TextComparison]:
    """Return the comparison of each of `texts` by id, in a constant number of queries."""
    scale, word_levels = partition.scale, WordLevels(partition)
    annotated_texts = load_annotated_texts(texts, word_levels.phrase_matcher)
    return {
        text.pk: TextComparison(
            partition=partition,
            target=target,
            assigned_level=next(iter(get_assigned_levels(text, scale)), None),
            interval=build_prediction_interval(get_score(text), scale),
            statistics=_compute_statistics(annotated_text, word_levels, target),
        )
        for text, annotated_text in zip(texts, annotated_texts, strict=True)
    }


def _compute_statistics(
    text: AnnotatedText, word_levels: WordLevels, target: Level
) -> TextStatistics | None:
    sentences = text.spans.sentences
    if not (word_count := count_sentence_words(sentences)):
        return None
    vocabulary = build_class_vocabulary(text.vocabulary.form_counts, word_levels, target)
    finder = QuoteFinder(text, word_levels)

    def get_sort_key(form: WordForm) -> tuple[float, int]:
        difficulty = word_levels.get_difficulty(form)
        return difficulty.value if difficulty else 0, text.vocabulary.form_counts[form]

    if word_levels.has_estimates or vocabulary.forms_above_level:
        forms = sorted(vocabulary.forms_above_level, key=get_sort_key, reverse=True)
        hardest_words = finder.iter_form_quotes(forms)
    else:
        hardest_words = finder.iter_quotes(HARDEST_WORDS)
    return TextStatistics(
        word_count=word_count,
        mean_sentence_length=word_count / len(sentences),
        max_sentence_length=max(sentence.word_count for sentence in sentences),
        known_word_ratio=vocabulary.known_word_ratio if word_levels.has_estimates else None,
        hardest_words=list(islice(hardest_words, MAX_HARD_WORD_COUNT)),
        grammar_points=[
            point
            for point in list_grammar_points(text, word_levels.partition)
            if point.level is None or point.is_above(target)
        ],
    )
