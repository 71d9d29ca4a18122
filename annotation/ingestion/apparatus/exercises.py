"""Classifies the lines that are a worksheet's name line, instructions, questions or answer key.

A question alone is not evidence, because prose has dialogue and rhetorical questions. Nor is a
numbered list, which may be a list of steps.
"""

from collections.abc import Iterator, Sequence

from annotation.ingestion.apparatus import exercise_patterns as patterns
from annotation.ingestion.apparatus.lines import (
    LineRange,
    count_words,
    find_run_start,
    find_run_stop,
    is_heading_like,
    is_sentence_end,
)
from annotation.ingestion.apparatus.spans import ApparatusKind

MAX_INSTRUCTION_WORD_COUNT = 70
MAX_ISOLATED_INSTRUCTION_WORD_COUNT = 11
MAX_ITEM_WORD_COUNT = 45
MAX_UNNUMBERED_ITEM_WORD_COUNT = 25
MIN_OPTION_COUNT = 3
MIN_FINAL_QUESTION_COUNT = 3


def find_exercises(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the name lines, instructions, questions with their options, and answer keys."""
    ranges: list[LineRange] = []
    index, is_after_questions = 0, False
    while index < len(lines):
        stop, kind = _classify_from(lines, index, is_after_questions)
        if kind:
            ranges.append(LineRange(index, stop, kind))
        index = stop
        is_after_questions |= kind is ApparatusKind.QUESTIONS
    is_worksheet = any(kind is not ApparatusKind.INSTRUCTIONS for *_, kind in ranges)
    if is_worksheet or (ranges and any("___" in line for line in lines)):
        yield from ranges
    else:
        yield from (each for each in ranges if not _is_advice(lines, each.start))


def find_final_questions(lines: Sequence[str]) -> Iterator[LineRange]:
    """Yield the unnumbered questions that end a text of long paragraphs, one on each line."""
    start = find_run_start(lines, patterns.COMPREHENSION_QUESTION_PATTERN.match)
    if len(lines) - start < MIN_FINAL_QUESTION_COUNT:
        return
    if start and is_heading_like(lines[start - 1]):
        start -= 1
    if start and _is_paragraph(lines[start - 1]) and not lines[start - 1].endswith((":", "?")):
        yield LineRange(start, len(lines), ApparatusKind.QUESTIONS)


def _is_advice(lines: Sequence[str], index: int) -> bool:
    """Return whether the instruction at `index`, in a text without exercises, is running prose."""
    return (
        0 < index < len(lines) - 1
        and count_words(lines[index]) > MAX_ISOLATED_INSTRUCTION_WORD_COUNT
        and not patterns.PASSAGE_INSTRUCTION_PATTERN.search(lines[index])
    )


def _is_paragraph(line: str) -> bool:
    return count_words(line) > MAX_UNNUMBERED_ITEM_WORD_COUNT


def _classify_from(
    lines: Sequence[str], start: int, is_after_questions: bool
) -> tuple[int, ApparatusKind | None]:
    """Return the end and the kind of the run of lines at `start`. The kind of prose is None."""
    line, next_index = lines[start], start + 1
    if count_words(line) > MAX_INSTRUCTION_WORD_COUNT:
        return next_index, None
    if kind := _classify_line(line):
        return next_index, kind
    if patterns.KEY_HEADING_PATTERN.match(line):
        return _classify_key(lines, start, is_after_questions)
    if patterns.ACTIVITY_HEADING_PATTERN.match(line):
        stop = _find_items_stop(lines, next_index, has_heading=True)
        is_activity = is_after_questions or any(
            map(patterns.QUESTION_PATTERN.search, lines[next_index:stop])
        )
        return stop, ApparatusKind.QUESTIONS if is_activity and line[-1] != "." else None
    is_instruction = bool(patterns.INSTRUCTION_PATTERN.match(line))
    if (
        is_instruction
        or patterns.QUESTIONS_HEADING_PATTERN.match(line)
        or patterns.TASK_HEADING_PATTERN.match(line)
    ):
        return _classify_task(lines, start, is_instruction)
    if _is_numbered_item(line) or line.endswith("?"):
        stop = _find_items_stop(lines, next_index)
        items = lines[start:stop]
        is_introduced = start > 0 and lines[start - 1].endswith(":")
        is_rhetorical = is_introduced and all(map(patterns.FIRST_PERSON_PATTERN.search, items))
        is_exercise = _are_questions(items) and not is_rhetorical
        return stop, ApparatusKind.QUESTIONS if is_exercise else None
    return next_index, None


def _classify_line(line: str) -> ApparatusKind | None:
    """Return the kind of `line` if it is apparatus in any context."""
    if patterns.NAME_LINE_PATTERN.match(line):
        return ApparatusKind.NAME_LINE
    if patterns.SHEET_HEADING_PATTERN.match(line):
        return ApparatusKind.INSTRUCTIONS
    if patterns.TRUE_OR_FALSE_PATTERN.search(line[-20:]):
        return ApparatusKind.QUESTIONS
    return ApparatusKind.ANSWER_KEY if patterns.KEY_LINE_PATTERN.match(line) else None


def _classify_key(
    lines: Sequence[str], start: int, is_after_questions: bool
) -> tuple[int, ApparatusKind | None]:
    """Classify the heading at `start`, with the answers that follow it."""
    stop = _find_key_stop(lines, start + 1)
    answers = lines[start + 1 : stop]
    is_list_of_advice = patterns.AMBIGUOUS_KEY_HEADING_PATTERN.match(lines[start]) and all(
        map(is_sentence_end, answers)
    )
    is_key = is_after_questions or (answers and not is_list_of_advice)
    return stop, ApparatusKind.ANSWER_KEY if is_key else None


def _classify_task(
    lines: Sequence[str], start: int, is_instruction: bool
) -> tuple[int, ApparatusKind | None]:
    """Classify the heading or instruction at `start`, with the items that follow it."""
    line, next_index = lines[start], start + 1
    if patterns.PASSAGE_INSTRUCTION_PATTERN.search(line):
        return next_index, ApparatusKind.INSTRUCTIONS
    stop = _find_items_stop(lines, next_index, has_heading=True)
    has_next_instruction = stop < len(lines) and patterns.INSTRUCTION_PATTERN.match(lines[stop])
    if stop > next_index or (has_next_instruction and not is_instruction):
        return stop, ApparatusKind.QUESTIONS
    # A heading needs no items if it follows the passage, where it cannot be the title.
    if (start > 1 or _is_paragraph(lines[0])) and patterns.QUESTIONS_HEADING_PATTERN.match(line):
        return stop, ApparatusKind.QUESTIONS
    return stop, ApparatusKind.INSTRUCTIONS if is_instruction else None


def _find_items_stop(lines: Sequence[str], start: int, has_heading: bool = False) -> int:
    """Return the end of the numbered items, options and answer lines at `start`.

    If `has_heading`, unnumbered questions and bulleted lines are also items.
    """
    for index in range(start, len(lines)):
        line = lines[index]
        is_unnumbered_item = (
            has_heading
            and count_words(line) <= MAX_UNNUMBERED_ITEM_WORD_COUNT
            and (patterns.QUESTION_PATTERN.search(line) or patterns.BULLET_PATTERN.match(line))
        )
        is_item = (
            _is_numbered_item(line)
            or _is_option(lines, index)
            or patterns.ANSWER_LINE_PATTERN.match(line)
            or is_unnumbered_item
        )
        if not is_item or (has_heading and patterns.PASSAGE_INSTRUCTION_PATTERN.search(line[:40])):
            return index
    return len(lines)


def _find_key_stop(lines: Sequence[str], start: int) -> int:
    """Return the end of the numbered answers at `start`, which may have short subheadings."""
    stop = start
    while stop < len(lines):
        has_subheading = is_heading_like(lines[stop]) and not _is_answer(lines[stop])
        next_stop = find_run_stop(lines, stop + has_subheading, _is_answer)
        if next_stop == stop + has_subheading:
            break
        stop = next_stop
    return stop


def _is_answer(line: str) -> bool:
    return _is_numbered_item(line) or bool(
        count_words(line) <= MAX_ITEM_WORD_COUNT
        and (patterns.OPTION_PATTERN.match(line) or patterns.KEY_LINE_PATTERN.match(line))
    )


def _are_questions(lines: Sequence[str]) -> bool:
    """Return whether the items in `lines`, which have no heading, are an exercise."""
    option_flags = [_is_option(lines, index) for index in range(len(lines))]
    if lines[0].endswith("?") and sum(option_flags[1 : MIN_OPTION_COUNT + 1]) == MIN_OPTION_COUNT:
        return True
    if lines[0].endswith("?") and any(line.startswith("____") for line in lines[1:2]):
        return True
    question_flags = [
        bool(patterns.QUESTION_PATTERN.search(line))
        or (has_options and not line.endswith((".", ":")))
        for line, has_options in zip(lines, [*option_flags[1:], False], strict=True)
        if _is_numbered_item(line)
    ]
    return sum(question_flags) >= max(2, len(question_flags) / 2)


def _is_numbered_item(line: str) -> bool:
    return (
        bool(patterns.NUMBERED_ITEM_PATTERN.match(line))
        and count_words(line) <= MAX_ITEM_WORD_COUNT
    )


def _is_option(lines: Sequence[str], index: int) -> bool:
    """Return whether `lines[index]` is an option. A bare letter must be part of a sequence."""
    line = lines[index]
    if count_words(line) > MAX_UNNUMBERED_ITEM_WORD_COUNT:
        return False
    if not patterns.BARE_OPTION_PATTERN.match(line):
        return bool(patterns.OPTION_PATTERN.match(line))
    return any(
        0 <= index + step < len(lines)
        and lines[index + step].startswith(f"{chr(ord(line[0]) + step)} ")
        for step in (-1, 1)
    )
