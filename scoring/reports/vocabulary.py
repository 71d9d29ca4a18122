"""Finds the words and phrases above a class's level, and ranks them for pre-teaching."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from annotation.scales import CEFR, Level
from scoring.engine.spans import WordForm
from scoring.reports.word_levels import WordDifficulty, WordLevels

# Difficulty beyond this excess over the class's does not increase a word's teaching priority.
MAX_EXCESS_DIFFICULTY = 2
MAX_ENTRY_COUNT = 30


class VocabularyEntry(NamedTuple):
    label: str  # a headword, as the text spells it
    occurrence_count: int
    note: str  # its level, or the name of its pattern


class LevelProportion(NamedTuple):
    level: Level
    proportion: float


@dataclass(frozen=True)
class ClassVocabulary:
    known_word_ratio: float
    forms_above_level: dict[WordForm, str]  # the values are level names
    suggested_entries: list[VocabularyEntry]
    level_distribution: list[LevelProportion]  # empty on a scale of school grades


def build_class_vocabulary(
    form_counts: Counter[WordForm], word_levels: WordLevels, class_level: Level
) -> ClassVocabulary:
    """Compare the items in `form_counts` with `class_level`.

    An item is above the class if its difficulty rounds to a higher level of the class's scale.
    """
    scale = word_levels.partition.scale

    @cache
    def get_name_if_above_class(difficulty: WordDifficulty) -> str | None:
        if scale.get_level_number(difficulty.value) <= class_level.number:
            return None
        return word_levels.get_level_name(difficulty)

    counts_by_difficulty: Counter[float] = Counter()
    forms_above_level = {}
    # These two are keyed by headword, and hold only the items above the class's level.
    unknown_counts: Counter[str] = Counter()
    hardest_forms: dict[str, tuple[float, WordForm]] = {}
    for form, count in form_counts.items():
        if (difficulty := word_levels.get_difficulty(form)) is None:
            continue
        counts_by_difficulty[difficulty.value] += count
        if level_name := get_name_if_above_class(difficulty):
            forms_above_level[form] = level_name
            headword, candidate = form.headword, (difficulty.value, form)
            unknown_counts[headword] += count
            hardest_forms[headword] = max(candidate, hardest_forms.get(headword, candidate))

    class_difficulty = scale.to_difficulty(class_level.value)

    def compute_priority(headword: str) -> float:
        excess_difficulty = hardest_forms[headword][0] - class_difficulty
        return unknown_counts[headword] * min(excess_difficulty, MAX_EXCESS_DIFFICULTY)

    def build_entry(headword: str) -> VocabularyEntry:
        _, form = hardest_forms[headword]
        return VocabularyEntry(
            word_levels.get_spelling(form), unknown_counts[headword], forms_above_level[form]
        )

    suggested_headwords = nlargest(MAX_ENTRY_COUNT, unknown_counts, key=compute_priority)
    return ClassVocabulary(
        known_word_ratio=1 - unknown_counts.total() / max(1, form_counts.total()),
        forms_above_level=forms_above_level,
        suggested_entries=list(map(build_entry, suggested_headwords)),
        level_distribution=(
            _compute_level_distribution(counts_by_difficulty)
            if form_counts and word_levels.has_estimates
            else []
        ),
    )


def _compute_level_distribution(counts_by_difficulty: Counter[float]) -> list[LevelProportion]:
    level_counts: Counter[Level] = Counter()
    for difficulty, count in counts_by_difficulty.items():
        level_counts[CEFR.get_level(difficulty)] += count
    total_count = level_counts.total()
    return [LevelProportion(level, level_counts[level] / total_count) for level in CEFR.levels]


def build_expression_entries(
    match_counts: Counter[tuple[str, str]], pattern_names: dict[str, str]
) -> list[VocabularyEntry]:
    """Return up to `MAX_ENTRY_COUNT` labels of matches, the most frequent first.

    `match_counts` is keyed by (pattern key, label). `pattern_names` maps the key of each pattern
    to include to its plural name.
    """
    entries = (
        VocabularyEntry(label, count, pattern_names[key].removesuffix("s"))
        for (key, label), count in match_counts.most_common()
        if key in pattern_names
    )
    return list(islice(entries, MAX_ENTRY_COUNT))
