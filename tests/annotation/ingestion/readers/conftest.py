"""Fixtures for the reader tests."""

import json

import pytest

from annotation.ingestion.readers.ocr import pages
from annotation.ingestion.readers.pdf import reader


@pytest.fixture
def no_sandbox(monkeypatch):
    """Read PDFs and images in this process, which saves starting a subprocess."""
    for module in (pages, reader):
        monkeypatch.setattr(
            module, "run_in_sandbox", lambda read, *args, **_: json.loads(json.dumps(read(*args)))
        )
