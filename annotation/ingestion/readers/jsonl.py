"""Reads JSON Lines files, in which each line is an object with a `text` key."""

import io
import json

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import check_row_count
from annotation.ingestion.readers.table_columns import (
    make_table_records,
    map_cells_to_fields,
    match_headings,
)
from annotation.ingestion.records import Record
from annotation.ingestion.text.decoding import decode_bytes


def read_jsonl(data: bytes) -> list[Record]:
    """Return a record for each non-blank line of `data`."""
    check_row_count(data.count(b"\n") // 2, data)  # Each record may be followed by a blank line.
    # splitlines() would also split at Unicode separators that JSON allows inside a string.
    numbered_lines = enumerate(io.StringIO(decode_bytes(data), newline=None), start=1)
    lines_by_location = {f"line {number}": line for number, line in numbered_lines if line.strip()}
    return make_table_records(
        {location: _parse_line(line, location) for location, line in lines_by_location.items()}
    )


def _parse_line(line: str, location: str) -> dict[str, object]:
    try:
        parsed = json.loads(line.rstrip("\n"), strict=False)
    except json.JSONDecodeError as error:
        raise IngestionError(
            f"The JSON in {location} is not valid at character {error.colno}. "
            "Put one whole object on each line."
        ) from error
    except (ValueError, RecursionError) as error:
        raise IngestionError(
            f"The JSON in {location} is too deep, or has too long a number."
        ) from error
    keys = list(parsed) if isinstance(parsed, dict) else []
    field_names = match_headings(keys)
    if "text" not in field_names:
        raise IngestionError(f"There is no object with a “text” in {location}.")
    return map_cells_to_fields(keys, field_names, list(parsed.values()))
