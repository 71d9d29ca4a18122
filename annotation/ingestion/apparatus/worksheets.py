"""Classifies the remaining lines of a worksheet by their position among its exercises."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from annotation.ingestion.apparatus.exercise_patterns import (
    NUMBERED_ITEM_PATTERN,
    PASSAGE_INSTRUCTION_PATTERN,
)
from annotation.ingestion.apparatus.lines import (
    LineRange,
    count_words,
    is_heading_like,
    is_sentence_end,
)
from annotation.ingestion.apparatus.spans import ApparatusKind

EXERCISE_KINDS = frozenset(
    {ApparatusKind.INSTRUCTIONS, ApparatusKind.QUESTIONS, ApparatusKind.ANSWER_KEY}
)
# A run of lines is a passage if it reaches any of these limits.
MIN_PARAGRAPH_WORD_COUNT = 35
MIN_PASSAGE_WORD_COUNT = 120
MIN_PROPORTION_OF_LONGEST_RUN = 0.5


def find_exercise_remainders(
    lines: Sequence[str], kinds: Sequence[ApparatusKind | None]
) -> Iterator[LineRange]:
    """Yield each short unclassified run that follows an exercise, and each exercise's heading.

    `kinds` has the kind of each line, or None if it is unclassified. A line in another language
    counts as an instruction if a numbered item follows it.
    """
    if EXERCISE_KINDS.isdisjoint(kinds) and ApparatusKind.OTHER_LANGUAGE not in kinds:
        return
    word_counts = list(map(count_words, lines))
    runs = list(_iter_unclassified_runs(kinds))
    longest_word_count = max((sum(word_counts[start:stop]) for start, stop in runs), default=0)
    word_limit = min(MIN_PASSAGE_WORD_COUNT, MIN_PROPORTION_OF_LONGEST_RUN * longest_word_count)
    for start, stop in runs:
        previous_kind = kinds[start - 1] if start else None
        next_kind = kinds[stop] if stop < len(kinds) else None
        has_foreign_instruction = previous_kind is ApparatusKind.OTHER_LANGUAGE and (
            NUMBERED_ITEM_PATTERN.match(lines[start])
        )
        if (
            (previous_kind in EXERCISE_KINDS or has_foreign_instruction)
            and not PASSAGE_INSTRUCTION_PATTERN.search(lines[start - 1])
            and sum(word_counts[start:stop]) < word_limit
            and max(word_counts[start:stop]) < MIN_PARAGRAPH_WORD_COUNT
        ):
            is_key = previous_kind is ApparatusKind.ANSWER_KEY
            kind = ApparatusKind.ANSWER_KEY if is_key else ApparatusKind.QUESTIONS
            yield LineRange(start, stop, kind)
        elif (
            next_kind
            and next_kind in EXERCISE_KINDS
            and stop - start > 1
            and is_heading_like(lines[stop - 1])
            and is_sentence_end(lines[stop - 2])
        ):
            yield LineRange(stop - 1, stop, next_kind)


def _iter_unclassified_runs(kinds: Sequence[ApparatusKind | None]) -> Iterator[tuple[int, int]]:
    start = 0
    for kind, group in groupby(kinds):
        stop = start + len(list(group))
        if kind is None:
            yield start, stop
        start = stop
