"""Tests of `backup` and `export` with a missing or read-only data directory."""

import gzip
import os
import sqlite3
import subprocess
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.fixtures import V1_BACKUP, V1_DATABASE

# Root ignores file modes unless it drops this capability. Another uid could not read `tmp_path`.
UNPRIVILEGED_PREFIX = (
    ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    if os.geteuid() == 0
    else []
)
LATEST_TITLE = "Title from the latest transaction"


@pytest.fixture
def database_connection(installation):
    """Yield a connection to a database of the first release, with `LATEST_TITLE` only in its WAL.

    The commands of `installation` are subject to file modes, even if the tests run as root.
    """
    installation.command = [*UNPRIVILEGED_PREFIX, *installation.command]
    installation.data_directory.mkdir()
    database_path = installation.data_directory / "levelshelf.sqlite3"
    with closing(sqlite3.connect(database_path, autocommit=True)) as connection:
        connection.executescript(gzip.decompress(V1_DATABASE.read_bytes()).decode())
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("UPDATE annotation_text SET title = ?", [LATEST_TITLE])
        yield connection


def make_read_only(directory):
    """Remove write permission from `directory` and its files, and assert that a write fails."""
    for path in directory.iterdir():
        path.chmod(0o400)
    directory.chmod(0o500)
    result = subprocess.run([*UNPRIVILEGED_PREFIX, "touch", directory / "a"], capture_output=True)
    assert result.returncode != 0


def simulate_crash(connection, data_directory, suffixes):
    """Close `connection` without a checkpoint, keeping the database's files with `suffixes`."""
    paths = [data_directory / f"levelshelf.sqlite3{suffix}" for suffix in suffixes]
    contents = {path: path.read_bytes() for path in paths}
    connection.close()
    for path, content in contents.items():
        path.write_bytes(content)


@pytest.mark.parametrize("state", ["running", "stopped", "crashed", "crashed, no -shm"])
def test_backup_of_read_only_directory_includes_latest_transaction(
    installation, database_connection, tmp_path, state
):
    if state == "stopped":
        database_connection.close()
    elif state != "running":
        suffixes = ["", "-wal", "-shm"] if state == "crashed" else ["", "-wal"]
        simulate_crash(database_connection, installation.data_directory, suffixes)
    make_read_only(installation.data_directory)
    installation.run("backup", tmp_path / "a.zip")
    with ZipFile(tmp_path / "a.zip") as archive:
        assert LATEST_TITLE.encode() in archive.read("annotation.text.jsonl")


def test_export_of_read_only_directory_migrates_copy_and_includes_wal(
    installation, database_connection
):
    make_read_only(installation.data_directory)
    assert LATEST_TITLE in installation.run("export").stdout


def test_export_does_not_replace_read_only_file(installation, database_connection, tmp_path):
    (path := tmp_path / "ratings.csv").touch(mode=0o400)
    assert "is read-only" in installation.run("export", path, expect_success=False).stderr
    assert path.read_bytes() == b""


@pytest.mark.parametrize("command", ["backup", "export"])
def test_command_fails_without_creating_missing_data_directory(installation, tmp_path, command):
    (path := tmp_path / "previous.csv").write_bytes(V1_BACKUP.read_bytes())
    assert "Check LEVELSHELF_HOME" in installation.run(command, path, expect_success=False).stderr
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == V1_BACKUP.read_bytes()
