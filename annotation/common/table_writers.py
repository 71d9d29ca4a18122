"""Writes CSV and XLSX tables in which no string is interpreted as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from xlsxwriter import Workbook

from annotation.ingestion.table_types import Row

FORMULA_PREFIX_PATTERN = re.compile(r"'*[=+@\t\r-]")
MAX_XLSX_CELL_LENGTH = 32_767


class TooLongForSpreadsheetError(Exception):
    """A string is longer than `MAX_XLSX_CELL_LENGTH` characters."""


def iter_csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_escape_formula, row))
        yield line.getvalue()


def serialize_csv(rows: Iterable[Row]) -> bytes:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    return "".join(iter_csv_lines(rows)).encode("utf-8-sig")


def serialize_xlsx(rows: Iterable[Row]) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        for row_index, row in enumerate(rows):
            for column_index, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write(row_index, column_index, cell)
                elif len(cell) <= MAX_XLSX_CELL_LENGTH:
                    sheet.write_string(row_index, column_index, cell)
                else:
                    raise TooLongForSpreadsheetError(
                        f"The text that starts “{cell[:40]}” is longer than the "
                        f"{MAX_XLSX_CELL_LENGTH:,} characters an Excel cell holds. "
                        "Use CSV or JSONL."
                    )
    return output.getvalue()


def _escape_formula(cell: object) -> object:
    """Prefix `cell` with an apostrophe if a spreadsheet could evaluate it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA_PREFIX_PATTERN.match(cell) else cell
