"""Reads a school's word list, in which each word has an optional level."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import dropwhile, islice
from pathlib import PurePath

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.rows import (
    MAX_HEADER_SEARCH_ROW_COUNT,
    SPREADSHEET_SUFFIXES,
    find_header_index,
    has_content,
    read_csv_rows,
    read_spreadsheet_rows,
)
from annotation.ingestion.records import normalize_field_name
from annotation.ingestion.table_types import Row
from annotation.ingestion.text.normalization import normalize_line

MAX_ENTRY_COUNT = 100_000
MAX_CELL_LENGTH = 200

WORD_LIST_SUFFIXES = (".txt", ".csv", ".tsv", *SPREADSHEET_SUFFIXES)
WORD_HEADING_PATTERN = re.compile(
    r"(?:head ?|base ?)?words?|lemmas?|vocab(?:ulary)?|terms?|слов[оа]|лемма"
)
LEVEL_HEADING_PATTERN = re.compile(r"(?:cefr(?:-j)?[ _]?)?level|cefr(?:-j)?|уровень|класс")
# Also matches a subdivision ("Pre-A1", "A2.1", "B1+") or a range. Group 1 is the first level.
CEFR_LEVEL_PATTERN = re.compile(
    r"(?:pre[ -]?)?([abcавс][12])(?:\.\d| ?\+| ?[/–-] ?[abcавс][12])?", re.IGNORECASE
)
LEVEL_PATTERN = re.compile(
    rf"{CEFR_LEVEL_PATTERN.pattern}|beginner|elementary|advanced"
    r"|(?:(?:pre|lower|upper)[ -]?)?int(?:ermediate)?|grade \d\d?|\d\d? класс",
    re.IGNORECASE,
)
WORD_AND_LEVEL_PATTERN = re.compile(
    rf"(?P<word>.+?) [(\[]?(?P<level>{LEVEL_PATTERN.pattern})[)\]]?", re.IGNORECASE
)
LEVEL_TITLE_PATTERN = re.compile(
    rf"(?:(?:cefr|level|уровень) )?(?P<level>{LEVEL_PATTERN.pattern})"
    r"(?: (?:level|words|vocabulary))?:?",
    re.IGNORECASE,
)
# The alternatives after a placeholder, as in "sb/sth". The slash does not separate two variants.
PLACEHOLDER_REGEX = r"(?:sm?b|sm?th|some(?:body|one|thing))\b(?:'s)?\.?"
PLACEHOLDER_ALTERNATIVES_PATTERN = re.compile(
    rf"(?<= )({PLACEHOLDER_REGEX})(?: ?/ ?(?:doing )?{PLACEHOLDER_REGEX})+"
)
ABBREVIATION_REGEX = "(?:n|v|adj|adv|prep|conj|pron|det)"
PART_OF_SPEECH_PATTERN = re.compile(rf"{ABBREVIATION_REGEX}\.?|noun|verb|adjective|adverb")
# A part of speech after the word, or a dash and a translation.
GLOSS_PATTERN = re.compile(rf" (?:{ABBREVIATION_REGEX}\.|[-–—=](?: .*|$))")
# Numbering or a bullet before the word, a note in brackets, and stress marks.
IGNORED_TEXT_PATTERN = re.compile(r"^(?:\d+[.)]? |[-–•*] )|\([^()]*\)|\[[^\[\]]*\]|[\u0300\u0301]")
MARK_PATTERN = re.compile(r"[xхy+*✓✔1]|1\.0|yes|true", re.IGNORECASE)
LETTER_PATTERN = re.compile(r"[^\W\d_]")
TOO_MANY_WORDS_MESSAGE = f"The limit is {MAX_ENTRY_COUNT:,} words a list."


def read_word_list(name: str, data: bytes) -> list[tuple[str, str]]:
    """Return the distinct (lowercase word, unparsed level) pairs in the file `data`.

    The suffix of `name` selects the format. The level is "" for a word that has none.
    """
    suffix = PurePath(name).suffix.lower()
    if suffix not in ("", *WORD_LIST_SUFFIXES):
        raise IngestionError(
            f"We cannot read a word list from a {suffix} file. Save it as text with a word to a "
            "line, as CSV or as a spreadsheet."
        )
    sheets: Mapping[str, Iterable[Row]] = (
        read_spreadsheet_rows(data)
        if suffix in SPREADSHEET_SUFFIXES
        else {"": read_csv_rows(data, _score_header)}
    )
    tables = {
        title: _unpivot_level_columns(_collect_non_empty_rows(sheet))
        for title, sheet in sheets.items()
    }
    # If any sheet has a header or a level as its title, the others are notes and are skipped.
    list_tables = {
        title: rows
        for title, rows in tables.items()
        if _parse_level_title(title) or find_header_index(rows, _score_header) is not None
    }
    entries = dict.fromkeys(
        (word, level or _parse_level_title(title))
        for title, rows in (list_tables or tables).items()
        for word, level in _read_rows(rows)
    )
    if not entries:
        raise IngestionError("There are no words in this file. Put one word on each line.")
    if len(entries) > MAX_ENTRY_COUNT:
        raise IngestionError(TOO_MANY_WORDS_MESSAGE)
    return list(entries)


def _collect_non_empty_rows(rows: Iterable[Row]) -> list[Row]:
    max_row_count = MAX_ENTRY_COUNT + MAX_HEADER_SEARCH_ROW_COUNT
    non_empty_rows = list(islice(filter(has_content, rows), max_row_count + 1))
    if len(non_empty_rows) > max_row_count:
        raise IngestionError(TOO_MANY_WORDS_MESSAGE)
    return non_empty_rows


def _parse_level_title(title: str) -> str:
    """Return the level name in a `title` such as "A1" or "Level A1", or else ""."""
    match = LEVEL_TITLE_PATTERN.fullmatch(title.strip())
    return match["level"] if match else ""


def _unpivot_level_columns(rows: list[Row]) -> list[Row]:
    """Convert a table with a column for each level to word and level columns.

    A level's column holds either words, or marks beside a column of words. Any other table is
    returned unchanged.
    """
    header_index = find_header_index(rows, lambda row: int(len(_find_level_columns(row)) > 1))
    if header_index is None:
        return rows
    levels_by_column = _find_level_columns(rows[header_index])
    cells = [
        (row, text, level)
        for row in rows[header_index + 1 :]
        if row != rows[header_index]
        for column, level in levels_by_column.items()
        if (text := _get_cell_text(row, column))
    ]
    # A row such as "advanced,B1" or "cat,A1,A2" is an entry, in a table with a level column.
    other_rows = rows[:header_index] + rows[header_index + 1 :]
    if not cells or _has_level_column(other_rows, levels_by_column):
        return rows
    header_row: Row = ["word", "level"]
    if 0 in levels_by_column or not all(MARK_PATTERN.fullmatch(text) for _, text, _ in cells):
        return [header_row, *([text, level] for _, text, level in cells)]
    word_column = _find_matching_column(rows[header_index], WORD_HEADING_PATTERN) or 0
    return [header_row, *([_get_cell_text(row, word_column), level] for row, _, level in cells)]


def _has_level_column(rows: Sequence[Row], columns: Iterable[int]) -> bool:
    """Return whether most of the non-empty cells of any of `columns` are level names."""
    for column in columns:
        texts = [text for row in rows if (text := _get_cell_text(row, column))]
        if 2 * sum(bool(LEVEL_PATTERN.fullmatch(text)) for text in texts) > len(texts):
            return True
    return False


def _find_level_columns(row: Row) -> dict[int, str]:
    """Return the level name of each cell in `row` that is a level title, by column index."""
    return {
        column: level for column, cell in enumerate(row) if (level := _parse_level_title(str(cell)))
    }


def _find_matching_column(row: Row, pattern: re.Pattern[str]) -> int | None:
    """Return the index of the first cell in `row` that matches `pattern`, or None."""
    return next(
        (index for index, cell in enumerate(row) if pattern.fullmatch(normalize_field_name(cell))),
        None,
    )


def _score_header(row: Row) -> int:
    """Return 2 if `row` has word and level headings, 1 if only a word heading, and else 0.

    A row that contains a level value is data, and scores 0.
    """
    if (
        _find_matching_column(row, WORD_HEADING_PATTERN) is None
        or _find_matching_column(row, LEVEL_PATTERN) is not None
    ):
        return 0
    return 1 if _find_matching_column(row, LEVEL_HEADING_PATTERN) is None else 2


def _read_rows(rows: list[Row]) -> Iterator[tuple[str, str]]:
    """Yield the (word, level) pairs in `rows`, detecting any column that has no heading."""
    header_index = find_header_index(rows, _score_header)
    word_column = level_column = None
    if header_index is not None and _is_header_row(rows, header_index):
        header_row = rows[header_index]
        rows = [row for row in rows[header_index + 1 :] if row != header_row]
        word_column = _find_matching_column(header_row, WORD_HEADING_PATTERN)
        level_column = _find_matching_column(header_row, LEVEL_HEADING_PATTERN)
    if level_column is None:
        level_column = _detect_column(rows, LEVEL_PATTERN)
    if word_column is None:
        word_column = _detect_word_column(rows, level_column)
        if level_column is not None:
            is_title_row = partial(
                _is_title_row, word_column=word_column, level_column=level_column
            )
            rows = list(dropwhile(is_title_row, rows))
        elif rows and len(rows) < len(rows[0]):
            # Each row holds several words, as in "apple, pear, plum".
            rows = [[cell] for row in rows for cell in row]
            word_column = 0
    section_level = ""
    for row in rows:
        cell = _get_cell_text(row, word_column)
        # A CEFR level alone is a section heading. Other level names ("advanced") are also words.
        if CEFR_LEVEL_PATTERN.fullmatch(title_level := _parse_level_title(cell)):
            section_level = title_level
            continue
        for word, level in _parse_entries(cell, _get_cell_text(row, level_column)):
            yield word, level or section_level


def _is_header_row(rows: Sequence[Row], index: int) -> bool:
    """Return whether `rows[index]` is a header rather than an entry such as "word" or "term"."""
    is_under_title = all(" " in str(row[0]).strip() for row in rows[:index])
    return _score_header(rows[index]) > 1 or (is_under_title and index + 1 < len(rows))


def _is_title_row(row: Row, word_column: int | None, level_column: int) -> bool:
    """Return whether `row`, which precedes the first level, is a title or an unknown header."""
    level = _get_cell_text(row, level_column)
    return not LEVEL_PATTERN.fullmatch(level) and bool(
        level or " " in _get_cell_text(row, word_column)
    )


def _detect_column(rows: Sequence[Row], pattern: re.Pattern[str]) -> int | None:
    """Return the index of the column whose cells match `pattern`, or None.

    A column after the first must match in over 10% of `rows`. Otherwise, the first column is used
    if it matches in each of the last five rows.
    """
    match_counts = Counter(_find_matching_column(row[1:], pattern) for row in rows)
    del match_counts[None]
    for column, match_count in match_counts.most_common(1):
        if column is not None and 10 * match_count > len(rows):
            return column + 1
    is_first_column = all(
        len(row) > 1 and pattern.fullmatch(_get_cell_text(row, 0)) for row in rows[-5:]
    )
    return 0 if is_first_column else None


def _detect_word_column(rows: Sequence[Row], level_column: int | None) -> int | None:
    """Return the column that most often holds a row's first word, ignoring `level_column`."""
    column_counts = Counter(
        next(
            (
                index
                for index, cell in enumerate(row)
                if index != level_column and LETTER_PATTERN.search(str(cell))
            ),
            None,
        )
        for row in rows
    )
    return next((column for column, _ in column_counts.most_common() if column is not None), None)


def _get_cell_text(row: Row, column: int | None) -> str:
    """Return the normalized text of `row[column]`, or "" if there is no such cell."""
    cell = row[column] if column is not None and column < len(row) else ""
    text = f"{cell:g}" if isinstance(cell, float) else str(cell)
    if len(text) > MAX_CELL_LENGTH:
        raise IngestionError(f"“{text[:40]}…” is not a word. Put one word or phrase on each line.")
    return " ".join(text.split()) if text.isascii() and text.isprintable() else normalize_line(text)


def _parse_entries(cell: str, level: str) -> Iterator[tuple[str, str]]:
    """Yield a (word, level) pair for each variant in `cell`, such as "colour/color".

    If `level` is empty, it is parsed from the end of `cell`.
    """
    if not level and (match := WORD_AND_LEVEL_PATTERN.fullmatch(cell)):
        cell, level = match["word"], match["level"]
    cell = PLACEHOLDER_ALTERNATIVES_PATTERN.sub(r"\1", cell.lower().replace("’", "'"))
    variants = re.split("[/,;]", GLOSS_PATTERN.sub("", IGNORED_TEXT_PATTERN.sub("", cell).strip()))
    for index, variant in enumerate(variants):
        word = " ".join(variant.split())
        if (
            LETTER_PATTERN.search(word)
            and not word.startswith("#")
            and not (index > 0 and PART_OF_SPEECH_PATTERN.fullmatch(word))
        ):
            yield word, level
