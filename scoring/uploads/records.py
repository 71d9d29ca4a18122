"""Serializes records that are already read, as the content of an item of kind `RECORDS`."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from annotation.ingestion.records import Record


def serialize_records(records: Sequence[Record]) -> bytes:
    return json.dumps([asdict(record) for record in records]).encode()


def deserialize_records(data: bytes) -> list[Record]:
    # Imported here, because no other code in a worker needs pydantic.
    from pydantic import TypeAdapter  # noqa: PLC0415

    return TypeAdapter(list[Record]).validate_json(data)
