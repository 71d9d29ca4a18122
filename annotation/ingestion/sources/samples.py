"""Loads the model-written sample texts for trying out Levelshelf. They have no level or rating."""

import tomllib
from importlib.resources import files

from annotation.ingestion.records import Record, make_record

SAMPLE_METADATA = {"collection": "Model-written samples", "author": "Written by a language model"}


def load_sample_records() -> list[Record]:
    """Return a record for each text in samples.toml."""
    samples = tomllib.loads((files(__name__) / "samples.toml").read_text(encoding="utf-8"))
    return [
        make_record({"title": title, "text": text, **SAMPLE_METADATA})
        for title, text in samples.items()
    ]
