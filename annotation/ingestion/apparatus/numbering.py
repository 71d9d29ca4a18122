"""Finds timestamps, line numbers and section numbers. A number counts only within a sequence."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median

from annotation.ingestion.apparatus.spans import ApparatusKind, ApparatusSpan, make_spans

type Match = re.Match[str]

MIN_SEQUENCE_LENGTH = 3
MAX_MEDIAN_CUE_SECONDS = 12
LINE_NUMBER_STEP = 5
# The number of characters from one line number to the next.
LINE_NUMBER_DISTANCES = range(90, 1500)
MAX_LINE_NUMBER_DISTANCE_RATIO = 1.35
MIN_YEAR = 1000
MIN_NUMBERED_LINE_COUNT = 5
MIN_WRAPPED_LINE_LENGTH = 30

TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
TIME_PATTERN = re.compile(r":\d\d")
CUE_PATTERN = re.compile(
    rf"^WEBVTT.*|^(?:\d{{1,6}}\n|(?<![^\n]\n)\S{{1,60}}\n)?"
    rf"{TIME}(?: ?(?:--?>|→) ?{TIME}.*|,{TIME}$)",
    re.MULTILINE,
)
# The headers, comments and tags of subtitles, and the controls around a video site's transcript.
TRANSCRIPT_MARKUP_PATTERN = re.compile(
    r"^(?:Kind: captions|Language: [a-z]{2}\S*|NOTE .*|(?:Show t|T)ranscript|Search in video"
    r"|\w+ \(auto-generated\))$|</?(?:[biuc]|[vc][ .][^<>\n]{1,60}|v|\d[\d:.]{4,11})>",
    re.MULTILINE,
)
# A video site's transcript repeats each time in words, for screen readers.
SPOKEN_TIME = r"\s?\d{1,2} (?:hour|minute|second)s?(?:, \d{1,2} (?:minute|second)s?){0,2}"
TIMESTAMP_PATTERN = re.compile(
    rf"^{TIME}{SPOKEN_TIME}(?! [a-z])"
    rf"|[\[(]{TIME}[\])]|^{TIME}(?: ?[-–] ?{TIME})?(?= |$)(?! ?[AaPp]\.?[Mm]\b)(?: [-–])?"
    r"|(?<= )\d\d:\d\d:\d\d$",
    re.MULTILINE,
)
TIME_FIELDS_PATTERN = re.compile(r"\d+(?::\d\d)+")
DIGIT_PATTERN = re.compile("[0-9]")
LEADING_NUMBER_PATTERN = re.compile(r"^\(?(?:[Ll]ine )?(\d{1,4})[):]?(?= |$)", re.MULTILINE)
TRAILING_NUMBER_PATTERN = re.compile(
    r"(?:\((?:line )?)?(\d(?<![\d:]\d)(?<!\d[.,]\d)\d{0,3})\)?$", re.MULTILINE
)
INNER_NUMBER_PATTERN = re.compile(r" (\d{0,2}[05])(?= )")
DECIMAL_NUMBER_PATTERN = re.compile(r"^(\d{1,2}(?:\.\d{1,2}){1,4})\.? (?=[A-ZА-ЯЁ])", re.MULTILINE)
PARAGRAPH_NUMBER_PATTERN = re.compile(
    r"^(?:[§¶] ?|\[)?(\d{1,3})\]?(?:$| (?=[\"“‘«]?[A-ZА-ЯЁ]))", re.MULTILINE
)
PARAGRAPH_LETTER_PATTERN = re.compile(
    r"^\[?([A-L])[\].)]?(?:$| (?=[\"“‘]?[A-Z].{80}))", re.MULTILINE
)
PAGE_NUMBER_PATTERN = re.compile(r"^Page \d{1,3}(?: of \d{1,3})?$", re.MULTILINE)
SONG_SECTION_PATTERN = re.compile(
    r"^(?:\[(?:Verse|(?:Pre-)?Chorus|Refrain|Bridge|Intro|Outro)\b[^\[\]\n]{0,40}\]"
    r"|\(?(?i:verse \d|chorus|refrain|припев)\)?:?)$",
    re.MULTILINE,
)
SENTENCE_NUMBER_PATTERN = re.compile(r"\((?<![\w,;:] \()(\d{1,3})\) ?(?=[\"“«—–]? ?[A-ZА-ЯЁ])")


def find_timestamps(text: str) -> list[ApparatusSpan]:
    """Return the cue numbers and times of subtitles or a transcript, but not of a timetable."""
    if not TIME_PATTERN.search(text):
        return []
    matches = list(CUE_PATTERN.finditer(text))
    if not matches:
        matches = list(TIMESTAMP_PATTERN.finditer(text))
        if len(matches) < MIN_SEQUENCE_LENGTH or not _are_elapsed_times(matches):
            return []
    matches += TRANSCRIPT_MARKUP_PATTERN.finditer(text)
    return make_spans(matches, ApparatusKind.TIMESTAMP)


def find_line_numbers(text: str) -> list[ApparatusSpan]:
    """Return the numbers in the margin of every line or of every fifth line."""
    if not DIGIT_PATTERN.search(text):
        return []
    leading_matches = list(LEADING_NUMBER_PATTERN.finditer(text))
    trailing_matches = list(TRAILING_NUMBER_PATTERN.finditer(text))
    matches = (
        _select_every_line(leading_matches)
        or _select_every_line(trailing_matches)
        or _select_every_fifth_line(leading_matches)
        or _select_every_fifth_line(trailing_matches)
        or _select_evenly_spaced(INNER_NUMBER_PATTERN.finditer(text))
    )
    return make_spans(matches, ApparatusKind.LINE_NUMBER)


def find_section_numbers(text: str) -> list[ApparatusSpan]:
    """Return the numbers or letters of pages, sections, paragraphs, sentences and verses.

    The marker of a list item, such as "1.", is part of the passage.
    """
    runs = list(_iter_runs(PARAGRAPH_LETTER_PATTERN.finditer(text), _is_next_letter))
    runs.append(list(SONG_SECTION_PATTERN.finditer(text)))
    if DIGIT_PATTERN.search(text):
        runs += _iter_runs(DECIMAL_NUMBER_PATTERN.finditer(text), _is_next_section, min_length=2)
        runs += _iter_runs(PARAGRAPH_NUMBER_PATTERN.finditer(text), _is_next_number)
        runs.append(list(PAGE_NUMBER_PATTERN.finditer(text)))
        runs += _iter_runs(SENTENCE_NUMBER_PATTERN.finditer(text), _is_next_number)
    return make_spans((match for run in runs for match in run), ApparatusKind.SECTION_NUMBER)


def _iter_runs(
    matches: Iterable[Match],
    is_successor: Callable[[Match, Match], bool],
    min_length: int = MIN_SEQUENCE_LENGTH,
) -> Iterator[list[Match]]:
    """Yield each maximal run of at least `min_length` matches that satisfy `is_successor`."""
    run: list[Match] = []
    for match in matches:
        if run and not is_successor(run[-1], match):
            if len(run) >= min_length:
                yield run
            run = []
        run.append(match)
    if len(run) >= min_length:
        yield run


def _is_next_number(previous: Match, match: Match) -> bool:
    return int(match[1]) == int(previous[1]) + 1


def _is_next_letter(previous: Match, match: Match) -> bool:
    return ord(match[1]) == ord(previous[1]) + 1


def _is_next_section(previous: Match, match: Match) -> bool:
    """Return whether `match` can follow `previous`, as 2.2, 2.1.1 and 3.1 can follow 2.1."""
    previous_parts, parts = (
        [int(part) for part in each[1].split(".")] for each in (previous, match)
    )
    is_next_sibling = previous_parts[: len(parts)] == [*parts[:-1], parts[-1] - 1]
    return is_next_sibling or (parts > previous_parts and parts[-1] <= 1)


def _are_elapsed_times(matches: Sequence[Match]) -> bool:
    """Return whether `matches` are ascending offsets in a recording, rather than times of day."""
    fields = [
        list(map(int, TIME_FIELDS_PATTERN.findall(match[0])[0].split(":"))) for match in matches
    ]
    seconds = [sum(value * 60**power for power, value in enumerate(time[::-1])) for time in fields]
    intervals = [later - earlier for earlier, later in pairwise(seconds)]
    if fmean(interval >= 0 for interval in intervals) < 0.8:
        return False
    if fields[0][0] == 0 or len(fields[0]) == 3:
        return True
    is_rounded = all(value % 5 == 0 for value in seconds)
    is_bracketed = matches[0][0][0] in "[("
    are_whole_lines = all(match.string.startswith("\n", match.end()) for match in matches)
    return not is_rounded and (
        is_bracketed or are_whole_lines or median(intervals) <= MAX_MEDIAN_CUE_SECONDS
    )


def _select_every_line(matches: Sequence[Match]) -> list[Match]:
    """Return the consecutive numbers in `matches` whose lines are wrapped prose, not a list."""
    return [
        match
        for run in _iter_runs(matches, _is_next_number, MIN_NUMBERED_LINE_COUNT)
        if run[-1].start() - run[0].start() >= MIN_WRAPPED_LINE_LENGTH * len(run)
        and fmean(map(_is_inside_sentence, run)) > 0.4
        for match in run
    ]


def _is_inside_sentence(match: Match) -> bool:
    previous_characters = match.string[max(0, match.start() - 3) : match.start()].rstrip()
    next_character = match.string[match.end() + 1 : match.end() + 2]
    return next_character.islower() and not previous_characters.endswith((".", "?", "!"))


def _select_every_fifth_line(matches: Sequence[Match]) -> list[Match]:
    """Return the multiples of `LINE_NUMBER_STEP` in `matches` that form a sequence.

    A number that directly follows its predecessor belongs to a list instead.
    """
    list_items = {
        match for previous, match in pairwise(matches) if _is_next_number(previous, match)
    }
    multiples = [
        match
        for match in matches
        if int(match[1]) % LINE_NUMBER_STEP == 0 and match not in list_items
    ]
    return [
        match
        for run in _iter_runs(multiples, _is_next_line_number, min_length=2)
        if int(run[0][1]) < MIN_YEAR
        and (len(run) >= MIN_SEQUENCE_LENGTH or _are_five_lines_apart(*run))
        for match in run
    ]


def _is_next_line_number(previous: Match, match: Match) -> bool:
    return (
        int(match[1]) - int(previous[1]) in (LINE_NUMBER_STEP, 2 * LINE_NUMBER_STEP)
        and match.start() - previous.start() in LINE_NUMBER_DISTANCES
    )


def _are_five_lines_apart(first: Match, second: Match) -> bool:
    lines = first.string[first.start() : second.start()].split("\n")[:-1]
    return int(first[1]) == LINE_NUMBER_STEP == sum(map(bool, lines)) == int(second[1]) // 2


def _select_evenly_spaced(matches: Iterable[Match]) -> list[Match]:
    """Return 5, 10, 15 and so on at even distances, as in a paragraph whose lines were joined."""
    for run in _iter_runs(matches, _is_next_line_number):
        distances = [match.start() - previous.start() for previous, match in pairwise(run)]
        is_even = max(distances) <= MAX_LINE_NUMBER_DISTANCE_RATIO * min(distances)
        if is_even and int(run[-1][1]) == LINE_NUMBER_STEP * len(run):
            return run
    return []
