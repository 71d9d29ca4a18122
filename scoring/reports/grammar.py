"""Counts the grammar patterns in a text, and gives each its level."""

from collections import Counter
from typing import NamedTuple

from annotation.partitions import Partition
from annotation.scales import Level
from scoring.engine.core.patterns import Pattern
from scoring.engine.languages import load_language
from scoring.reports.spans import AnnotatedText


class GrammarPoint(NamedTuple):
    pattern: Pattern
    match_count: int
    level: Level | None  # None if the pattern has no CEFR value

    def is_above(self, level: Level) -> bool:
        return self.level is not None and self.level.number > level.number


def count_grammar_patterns(text: AnnotatedText, partition: Partition) -> list[tuple[Pattern, int]]:
    """Return each grammar pattern in `text` with its match count, in the language's order."""
    counts: Counter[str] = Counter()
    for (key, _), count in text.match_counts.items():
        counts[key] += count
    return [
        (pattern, counts[pattern.key])
        for pattern in load_language(partition.language.code).patterns
        if pattern.is_grammar and counts[pattern.key]
    ]


def list_grammar_points(text: AnnotatedText, partition: Partition) -> list[GrammarPoint]:
    """Return the grammar patterns in `text` with their levels, the hardest first."""
    points = [
        GrammarPoint(
            pattern, count, partition.scale.get_level(pattern.value) if pattern.value else None
        )
        for pattern, count in count_grammar_patterns(text, partition)
    ]
    return sorted(points, key=lambda point: -(point.pattern.value or 0))
