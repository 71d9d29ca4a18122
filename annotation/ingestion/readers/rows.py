"""Parses CSV files and spreadsheets into rows of cells, without interpreting the cells."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from annotation.ingestion.archives import ZIP_SIGNATURE, Archive, build_zip
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import check_row_count
from annotation.ingestion.readers.workbooks import SPREADSHEET_TOO_LARGE_MESSAGE, read_sheets
from annotation.ingestion.sandbox import run_in_sandbox
from annotation.ingestion.table_types import Row
from annotation.ingestion.text.decoding import decode_bytes

# Returns the number of recognized headings in a row, or 0 if the row cannot be the header.
type HeaderScorer = Callable[[Row], int]

SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods")
MAX_HEADER_SEARCH_ROW_COUNT = 50
DELIMITER_SAMPLE_LENGTH = 200_000
# For `check_row_count`, this many cells count as one row, which limits files with many columns.
CELLS_PER_ROW = 20
# U+001F does not occur in real files. It is listed first so that it is selected when all delimiters
# score equally, as in a single-column file, whose commas are part of the text.
DELIMITERS = "\x1f,;\t|"
# Spreadsheets and Levelshelf's exports prefix an apostrophe to text that looks like a formula.
FORMULA_ESCAPE_PATTERN = re.compile(r"^'(?='*[=+@-])")
# Excel's "sep=" directive, and the Markdown code fence around a table copied from a chat.
NON_DATA_ROW_PATTERN = re.compile(r"sep=.?|```\w*")

csv.field_size_limit(2**31 - 1)


def read_csv_rows(data: bytes, score_header: HeaderScorer) -> Iterator[Row]:
    """Yield the rows of the CSV file `data`, using `score_header` to detect the delimiter."""
    source = decode_bytes(data)
    sample = source[:DELIMITER_SAMPLE_LENGTH]
    delimiter = max(
        DELIMITERS, key=lambda candidate: _score_delimiter(sample, candidate, score_header)
    )
    row_number = 1
    cell_count = 0
    try:
        for row in _make_csv_reader(source, delimiter, strict=True):
            cell_count += len(row)
            check_row_count(max(row_number, cell_count // CELLS_PER_ROW), data)
            is_non_data_row = row and len(row) <= 2 and NON_DATA_ROW_PATTERN.fullmatch("".join(row))
            yield [] if is_non_data_row else [FORMULA_ESCAPE_PATTERN.sub("", cell) for cell in row]
            row_number += 1
    except csv.Error as error:
        raise IngestionError(
            f"Row {row_number} has a quotation mark out of place. A cell that starts with one "
            'must end with one, and a mark inside it is doubled ("").'
        ) from error


def read_spreadsheet_rows(data: bytes) -> dict[str, list[Row]]:
    """Return the rows of each visible sheet in `data`, keyed by sheet name."""
    if data.startswith(ZIP_SIGNATURE):
        archive = Archive(data, "spreadsheet")
        archive.check_size(archive.entry_names)
        data = build_zip((name, archive.read_entry(name)) for name in archive.entry_names)
    sheets: dict[str, list[Row]] = run_in_sandbox(
        read_sheets, data, limit_error_message=SPREADSHEET_TOO_LARGE_MESSAGE
    )
    return sheets


def find_header_index(rows: Sequence[Row], score_header: HeaderScorer) -> int | None:
    """Return the index of the row that `score_header` ranks highest, or None if all score 0."""
    scores = [score_header(row) for row in rows[:MAX_HEADER_SEARCH_ROW_COUNT]]
    return scores.index(max(scores)) if any(scores) else None


def has_content(cells: Row) -> bool:
    """Return whether any of `cells` contains more than whitespace or a DOS end-of-file marker."""
    return any(str(cell).strip(" \t\r\n\xa0\x1a") for cell in cells)


def _make_csv_reader(source: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(source, newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _score_delimiter(source: str, delimiter: str, score_header: HeaderScorer) -> tuple[int, int]:
    """Return a sort key for `delimiter`: the header score, then the header's column count.

    If there is no header, the second item is the number of rows with more than one column.
    """
    with suppress(csv.Error):
        rows = list(
            islice(_make_csv_reader(source, delimiter, strict=False), MAX_HEADER_SEARCH_ROW_COUNT)
        )
        if (header_index := find_header_index(rows, score_header)) is not None:
            return score_header(rows[header_index]), len(rows[header_index])
        return 0, sum(len(row) > 1 for row in rows)
    return 0, 0
