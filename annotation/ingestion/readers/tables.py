"""Reads records from CSV files and spreadsheets whose header row has a `text` column."""

from collections.abc import Sequence

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.readers.rows import (
    find_header_index,
    has_content,
    read_csv_rows,
    read_spreadsheet_rows,
)
from annotation.ingestion.readers.table_columns import (
    make_table_records,
    map_cells_to_fields,
    match_headings,
)
from annotation.ingestion.records import RECORD_FIELDS, Record, normalize_field_name
from annotation.ingestion.table_types import Row

NO_HEADER_MESSAGE = "There is no column headed “text”. Put that heading above the texts."


def read_csv(data: bytes) -> list[Record]:
    """Return a record for each data row of the CSV file `data`."""
    records = _read_rows(list(read_csv_rows(data, _score_header)), "row")
    if records is None:
        raise IngestionError(NO_HEADER_MESSAGE)
    return records


def read_spreadsheet(data: bytes) -> list[Record]:
    """Return a record for each data row of every visible sheet that has a `text` column."""
    sheets = read_spreadsheet_rows(data)
    records_by_sheet = [_read_rows(rows, f"sheet “{name}”, row") for name, rows in sheets.items()]
    if all(records is None for records in records_by_sheet):
        raise IngestionError(NO_HEADER_MESSAGE)
    return [record for records in records_by_sheet for record in records or ()]


def _score_header(row: Row) -> int:
    """Return the number of record fields that `row` names, or 0 if "text" is not among them."""
    field_names = set(match_headings(row))
    return len(field_names.intersection(RECORD_FIELDS)) if "text" in field_names else 0


def _read_rows(rows: Sequence[Row], location_prefix: str) -> list[Record] | None:
    """Return the records below the header in `rows`, or None if there is no header.

    Empty rows and repeated headers are skipped. A record's location is `location_prefix` followed
    by its row number.
    """
    header_index = find_header_index(rows, _score_header)
    if header_index is None:
        return None
    headings = [normalize_field_name(cell) for cell in rows[header_index]]
    field_names = match_headings(headings)
    if duplicate_names := [name for name in RECORD_FIELDS if field_names.count(name) > 1]:
        raise IngestionError(
            f"Two columns are headed “{duplicate_names[0]}”. Rename or remove one."
        )
    fields_by_location = {}
    for row_number, row in enumerate(rows[header_index + 1 :], start=header_index + 2):
        if has_content(row[len(field_names) :]):
            raise IngestionError(
                f"There are more cells in {location_prefix} {row_number} than there are headings. "
                "Put quotation marks around a text that contains the separator."
            )
        if has_content(row) and [normalize_field_name(cell) for cell in row] != headings:
            fields = map_cells_to_fields(headings, field_names, row)
            fields_by_location[f"{location_prefix} {row_number}"] = fields
    return make_table_records(fields_by_location)
