"""Removes the line breaks caused by hard wrapping, and preserves the author's line breaks.

A misclassified line break changes the measured sentence length, and therefore the predicted level:
verse would become one long sentence, or a wrapped paragraph many short ones.
"""

import re
from itertools import pairwise
from statistics import fmean, median

from wordfreq import zipf_frequency

from annotation.ingestion.text.verse import are_phrase_breaks, is_verse

# A shorter line is verse or a list item, even if the next line starts in lower case.
MIN_WRAP_WIDTH = 20
# Full lines of at least this many characters are prose, even without punctuation.
MIN_UNPUNCTUATED_PROSE_WIDTH = 50
# In a proportional font, the length of a full line varies between these multiples of the median.
MIN_FULL_LINE_RATIO = 0.85
MAX_FULL_LINE_RATIO = 1.5
COMMON_WORD_ZIPF = 3.0
FUNCTION_WORD_ZIPF = 6.0
# Captions with more words per terminal punctuation mark are lyrics or an automatic transcript.
MAX_CAPTION_SENTENCE_WORD_COUNT = 60

LIST_ITEM_PATTERN = re.compile(r"(?:[-–—*#]+|\(?(?:\d{1,2}|[a-h])[.)]|[A-Hа-е]\)) |[•◦▪‣·●■☐□♪♫]")
GAP_PATTERN = re.compile(r"_{3}|\.{5}")
GLOSSARY_ENTRY_PATTERN = re.compile(r"(?:[\w'’-]{1,30} ){1,3}(?:[-–—=] |\((?:n|v|adj|adv)\b)")
SPEAKER_LABEL_PATTERN = re.compile(r"[A-ZА-ЯЁ][\w.]{0,15}(?: \w{1,15})?: ")
TERMINAL_PUNCTUATION_PATTERN = re.compile(r"[.!?:…][\"'’”»)]*$")
SENTENCE_BREAK_PATTERN = re.compile(r"[a-zа-яё]{2}[.!?][\"'’”»)]* [\"'‘“«(]?[A-ZА-ЯЁ]")
# Words that rarely end a sentence.
NON_FINAL_WORD_PATTERN = re.compile(
    r" (?:a|an|and|by|from|of|the|to|with|(?:Mr|Mrs|Ms|Dr)\.|[вксуои]|на|из|от|по|для)$"
)
TRAILING_HYPHEN_PATTERN = re.compile(r"([^\W_]{1,40})-$")
UNSPACED_DASH_PATTERN = re.compile(r"\w—")
CYRILLIC_PATTERN = re.compile("[а-яА-ЯёЁ]")


def unwrap_lines(lines: list[str]) -> list[str]:
    """Return `lines` with each hard-wrapped paragraph joined into one line."""
    lines = _remove_double_spacing(lines)
    widths = [
        len(line) for line, next_line in pairwise(lines) if is_sentence_continued(line, next_line)
    ]
    wrap_width = median(widths) if widths else None
    line_groups = [[lines[0]]]
    for next_line in lines[1:]:
        if _can_continue_group(line_groups[-1], next_line, wrap_width):
            line_groups[-1].append(next_line)
        else:
            line_groups.append([next_line])
    if are_phrase_breaks(line_groups):
        return lines
    unwrapped_lines = []
    for line_group in line_groups:
        if _is_prose(line_group) and not is_verse(line_group):
            unwrapped_lines.append(join_lines(line_group))
        else:
            unwrapped_lines.extend(line_group)
    return unwrapped_lines


def join_caption_lines(lines: list[str]) -> list[str]:
    """Return `lines`, the text of timed captions, with the lines of each sentence joined.

    Captions without punctuation have no other sentence boundaries, so their lines are preserved.
    """
    lines = [line for line in lines if line]
    words = " ".join(lines).split()
    if len(words) > MAX_CAPTION_SENTENCE_WORD_COUNT * sum(map(_has_terminal_punctuation, words)):
        return lines
    line_groups = [lines[:1]]
    for line, next_line in pairwise(lines):
        if _is_caption_continued(line, next_line):
            line_groups[-1].append(next_line)
        else:
            line_groups.append([next_line])
    return list(map(join_lines, line_groups))


def _is_caption_continued(line: str, next_line: str) -> bool:
    if LIST_ITEM_PATTERN.match(next_line) or line.endswith(("♪", "♫")):
        return False
    if next_line[0].islower():
        return True
    return not _has_terminal_punctuation(line) and not _is_heading(line, next_line.split()[0])


def join_lines(lines: list[str]) -> str:
    """Join the `lines` of one paragraph, restoring words that were hyphenated at a line end."""
    leading_lines = [
        _prepare_line_for_joining(line, next_line) for line, next_line in pairwise(lines)
    ]
    return "".join(leading_lines + lines[-1:])


def _remove_double_spacing(lines: list[str]) -> list[str]:
    """Remove the blank line that some PDF viewers insert after every copied line."""
    line_pairs = list(pairwise(line for line in lines if line))
    has_adjacent_lines = any(line and next_line for line, next_line in pairwise(lines))
    if (
        has_adjacent_lines
        or len(line_pairs) < 2
        or fmean(is_sentence_continued(*line_pair) for line_pair in line_pairs) <= 0.5
    ):
        return lines
    return "\n".join(lines).replace("\n\n", "\n").split("\n")


def is_sentence_continued(line: str, next_line: str) -> bool:
    """Return whether the last sentence of `line` appears to continue on `next_line`."""
    if len(line) < MIN_WRAP_WIDTH or not next_line or LIST_ITEM_PATTERN.match(next_line):
        return False
    return bool(NON_FINAL_WORD_PATTERN.search(line[-8:])) or (
        next_line[0].islower() and not _has_terminal_punctuation(line)
    )


def _can_continue_group(line_group: list[str], next_line: str, wrap_width: float | None) -> bool:
    """Return whether `next_line` can belong to the same paragraph as `line_group`.

    `wrap_width` is the median length of the text's wrapped lines, or None if it has none.
    """
    line = line_group[-1]
    if (
        not line
        or not next_line
        or (SPEAKER_LABEL_PATTERN.match(line_group[0]) and SPEAKER_LABEL_PATTERN.match(next_line))
        or _are_separate_entries(line_group, next_line)
    ):
        return False
    if is_sentence_continued(line, next_line) or (
        _ends_with_hyphen(line) and next_line[0].isalnum()
    ):
        return True
    if wrap_width is None or _starts_new_block(line_group, next_line):
        return False
    # A paragraph's short last line would end in punctuation, so `next_line` is a heading.
    if (
        _has_terminal_punctuation(line)
        and next_line[-1].isalnum()
        and 2 * len(next_line) < wrap_width
    ):
        return False
    return (
        _measure_width_with_next_word(line, next_line) >= MIN_FULL_LINE_RATIO * wrap_width
        and len(line) <= MAX_FULL_LINE_RATIO * wrap_width
    )


def _are_separate_entries(line_group: list[str], next_line: str) -> bool:
    """Return whether `next_line` is the next glossary entry, answer line or sentence with a gap."""
    line = line_group[-1]
    if not next_line.strip("_. ") and GAP_PATTERN.match(next_line):
        return True
    if len(line_group) > 1 or SENTENCE_BREAK_PATTERN.search(line):
        return False
    if GLOSSARY_ENTRY_PATTERN.match(line) and GLOSSARY_ENTRY_PATTERN.match(next_line):
        return True
    has_gaps = bool(GAP_PATTERN.search(line) and GAP_PATTERN.search(next_line))
    return has_gaps and not is_sentence_continued(line, next_line)


def _starts_new_block(line_group: list[str], next_line: str) -> bool:
    """Return whether `next_line` starts a list item, a line of dialogue or text after a heading."""
    is_terminated = _has_terminal_punctuation(line_group[-1])
    if LIST_ITEM_PATTERN.match(next_line):
        # Wrapping can put a dash or a number at the start of a line by coincidence.
        may_be_coincidence = len(line_group) > 1 or next_line[0] in "-–—"
        return (
            is_terminated or not may_be_coincidence or bool(LIST_ITEM_PATTERN.match(line_group[0]))
        )
    if SPEAKER_LABEL_PATTERN.match(next_line):
        return is_terminated
    return len(line_group) == 1 and _is_heading(line_group[0], next_line.partition(" ")[0])


def _is_heading(line: str, next_word: str) -> bool:
    """Return whether `line` is a heading, given the first word of the next line.

    A heading has no final punctuation, and either is in title case or precedes a capitalized
    function word such as "The".
    """
    if not line[-1].isalnum() or SENTENCE_BREAK_PATTERN.search(line):
        return False
    if not re.fullmatch(r"(?!I$|New$)[A-ZА-ЯЁ][a-zа-яё]*,?", next_word):
        return False
    long_words = re.findall(r"\w{5,}", line)
    is_title_case = (
        len(long_words) > 3 and "," not in line and all(word[0].isupper() for word in long_words)
    )
    return is_title_case or _get_zipf_frequency(next_word) >= FUNCTION_WORD_ZIPF


def _is_prose(line_group: list[str]) -> bool:
    """Return whether `line_group` is wrapped prose rather than verse or a list.

    Verse and lists have lines of uneven length, and their sentences end only at line ends.
    """
    if (
        len(line_group) == 1
        or LIST_ITEM_PATTERN.match(line_group[0])
        or any(_ends_with_hyphen(line) for line in line_group)
    ):
        return True
    if any(SENTENCE_BREAK_PATTERN.search(line) for line in line_group):
        return True
    max_width = max(map(len, line_group))
    extended_widths = [
        _measure_width_with_next_word(line, next_line) for line, next_line in pairwise(line_group)
    ]
    if any(_has_terminal_punctuation(line) for line in line_group):
        return fmean(width >= 0.75 * max_width for width in extended_widths) > 2 / 3
    return max_width >= MIN_UNPUNCTUATED_PROSE_WIDTH and min(extended_widths) > max_width


def _measure_width_with_next_word(line: str, next_line: str) -> int:
    """Return the length that `line` would have with the first word of `next_line` appended."""
    return len(line) + 1 + len(next_line.partition(" ")[0])


def _has_terminal_punctuation(line: str) -> bool:
    return bool(TERMINAL_PUNCTUATION_PATTERN.search(line[-8:]))


def _ends_with_hyphen(line: str) -> bool:
    return bool(TRAILING_HYPHEN_PATTERN.search(line[-2:]))


def _prepare_line_for_joining(line: str, next_line: str) -> str:
    """Return `line` with a space appended, its final hyphen removed, or unchanged.

    The choice depends on how `line` ends and how `next_line` starts.
    """
    if UNSPACED_DASH_PATTERN.search(line[-2:]):
        return line
    prefix_match = TRAILING_HYPHEN_PATTERN.search(line[-41:]) if line.endswith("-") else None
    if not prefix_match or next_line.startswith(("and ", "or ", "to ", "и ", "или ")):
        return line + " "
    suffix_match = re.match(r"[a-zа-яё]+", next_line)
    return line[:-1] if suffix_match and _is_one_word(prefix_match[1], suffix_match[0]) else line


def _is_one_word(prefix: str, suffix: str) -> bool:
    """Return whether `prefix` and `suffix` form one word ("restau-rant", not "well-known")."""
    joined_zipf = _get_zipf_frequency(prefix + suffix)
    return prefix.isalpha() and joined_zipf >= min(
        COMMON_WORD_ZIPF, _get_zipf_frequency(prefix), _get_zipf_frequency(suffix)
    )


def _get_zipf_frequency(word: str) -> float:
    return zipf_frequency(word[:50], "ru" if CYRILLIC_PATTERN.match(word) else "en")
