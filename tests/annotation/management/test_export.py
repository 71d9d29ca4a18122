"""Tests of how the `export` command writes its file."""

import os
import stat
from unittest import mock

import pytest
from django.core.management import CommandError, call_command

from tests.fixtures import V1_BACKUP
from tests.support.factories import add_text


@pytest.fixture(autouse=True)
def stored_text(db):
    return add_text()


def test_failed_export_preserves_previous_file(tmp_path):
    (path := tmp_path / "ratings.csv").write_text("previous export")
    with (
        mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")),
        pytest.raises(CommandError, match="No space left"),
    ):
        call_command("export", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["previous export"]


@pytest.mark.parametrize(
    "content",
    [V1_BACKUP.read_bytes(), V1_BACKUP.read_bytes()[:1000], b"SQLite format 3\0pages"],
    ids=["backup", "truncated backup", "database"],
)
def test_export_does_not_overwrite_backup_or_database(tmp_path, content):
    (path := tmp_path / "school.xlsx").write_bytes(content)
    with pytest.raises(CommandError, match="not replaced"):
        call_command("export", path)
    assert path.read_bytes() == content


def test_export_replaces_previous_export_and_preserves_mode_and_symlink(tmp_path):
    call_command("export", path := tmp_path / "ratings.xlsx")
    path.chmod(0o640)
    (link_path := tmp_path / "latest.csv").symlink_to(path)
    call_command("export", link_path)
    assert "id,title" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_export_writes_to_named_pipe(tmp_path):
    os.mkfifo(path := tmp_path / "ratings.csv")
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        call_command("export", path)
        assert b"id,title" in pipe.read()


def test_export_of_empty_database_keeps_existing_file(stored_text, tmp_path):
    (path := tmp_path / "ratings.csv").write_text("previous export")
    stored_text.delete()
    with pytest.raises(CommandError, match="missing or empty"):
        call_command("export", path)
    assert path.read_text() == "previous export"
