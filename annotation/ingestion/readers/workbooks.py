"""Extracts the cells of a spreadsheet. Runs in the sandbox process."""

import io

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from annotation.ingestion.archives import compute_max_uncompressed_bytes
from annotation.ingestion.errors import IngestionError

MAX_CELL_COUNT = 5_000_000
SPREADSHEET_TOO_LARGE_MESSAGE = (
    "This spreadsheet is too big or is damaged. It may have a stray cell far from the rest: "
    "copy the table into a new file, or save it as CSV."
)


def read_sheets(data: bytes) -> dict[str, list[list[object]]]:
    """Return the rows of each visible sheet in `data`, keyed by sheet name."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        ]
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise IngestionError(SPREADSHEET_TOO_LARGE_MESSAGE) from error
        raise IngestionError(
            f"This spreadsheet is damaged or locked ({error}). Save a new copy with no password."
        ) from error
    cell_count = sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end)
    if cell_count > MAX_CELL_COUNT:
        raise IngestionError(SPREADSHEET_TOO_LARGE_MESSAGE)
    rows_by_sheet = {sheet.name: _read_sheet_rows(sheet) for sheet in sheets}
    # Any number of cells can reference one shared string, so the file size does not bound the text.
    cells = (cell for rows in rows_by_sheet.values() for row in rows for cell in row)
    character_count = sum(len(cell) for cell in cells if isinstance(cell, str))
    if character_count > compute_max_uncompressed_bytes(data):
        raise IngestionError(SPREADSHEET_TOO_LARGE_MESSAGE)
    return rows_by_sheet


def _read_sheet_rows(sheet: CalamineSheet) -> list[list[object]]:
    # Without preserve_errors, an error such as #DIV/0! would be read as an empty cell.
    return [
        [cell.value if isinstance(cell, CellError) else cell for cell in row]
        if row.count("") < len(row)
        else []
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
