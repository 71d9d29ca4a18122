"""Tests for running a reader in a subprocess."""

import os
import signal

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.sandbox import run_in_sandbox


def count_bytes(data):
    if not data:
        raise IngestionError("data is empty")
    return {"byte_count": len(data)}


def test_run_in_sandbox_ignores_packages_in_working_directory(tmp_path, monkeypatch):
    (tmp_path / "annotation.py").touch()
    monkeypatch.chdir(tmp_path)
    assert run_in_sandbox(count_bytes, b"abc", limit_error_message="too big") == {"byte_count": 3}


def test_run_in_sandbox_propagates_ingestion_error():
    with pytest.raises(IngestionError, match="data is empty"):
        run_in_sandbox(count_bytes, b"", limit_error_message="too big")


def fail_reading(data):
    if data == b"signal":
        os.kill(os.getpid(), signal.SIGSEGV)
    raise MemoryError if data == b"memory" else KeyError("missing font")


@pytest.mark.parametrize(
    ("data", "expected_message", "expected_log"),
    [
        (b"exception", r"crashed \(KeyError\)", "KeyError: 'missing font'"),
        (b"signal", r"crashed \(Segmentation fault", "Segmentation fault"),
        (b"memory", "too big", "memory limit"),
    ],
)
def test_run_in_sandbox_reports_and_logs_cause(caplog, data, expected_message, expected_log):
    with pytest.raises(IngestionError, match=expected_message):
        run_in_sandbox(fail_reading, data, limit_error_message="too big")
    assert expected_log in caplog.text
