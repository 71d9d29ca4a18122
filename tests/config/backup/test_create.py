"""Tests of the `backup` command."""

import stat
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from config.backup import create
from config.backup.archive import verify_backup
from tests.fixtures import V1_BACKUP

# Name prefixes of the tables and columns that backups exclude, each with the reason.
EXCLUDED_PREFIXES = {
    "scoring_worker": "running processes",
    "scoring_searchindex": "rebuilt from the texts and scores",
    "scoring_keywords": "the full-text index, rebuilt from the texts",
    "annotation_text.short_licence": "generated column",
    "scoring_scorerequest": "expires within seconds",
    "scoring_upload": "files that wait to be read, and results that expire within days",
    "axes_": "recent failed sign-ins",
    "auth_": "Django's groups and permissions, which are not used",
    "django_": "sessions and Django's own records",
}


def test_backup_includes_every_column_not_explicitly_excluded(restored_database, tmp_path):
    call_command("backup", tmp_path / "a.zip")
    backed_up_columns = {
        f"{label.replace('.', '_')}.{column}"
        for label, table in verify_backup(tmp_path / "a.zip").tables.items()
        for column in table.columns
    }
    columns = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            columns |= {f"{table}.{column[0]}" for column in cursor.description}
    assert backed_up_columns == {
        name for name in columns if not name.startswith(tuple(EXCLUDED_PREFIXES))
    }


def test_backup_to_directory_creates_one_owner_only_file(restored_database, tmp_path, capsys):
    capsys.readouterr()
    call_command("backup", tmp_path)
    (backup_path,) = tmp_path.iterdir()
    assert capsys.readouterr().out == f"{backup_path}\n"
    assert stat.S_IMODE(backup_path.stat().st_mode) == 0o600
    assert ZipFile(backup_path).testzip() is None


def test_failed_backup_preserves_previous_file_and_leaves_no_temporary_file(
    restored_database, tmp_path, monkeypatch
):
    def raise_disk_full(*arguments):
        raise OSError(28, "No space left on device")

    call_command("backup", path := tmp_path / "nightly.zip")
    previous_content = path.read_bytes()
    monkeypatch.setattr(create, "write_manifest", raise_disk_full)
    with pytest.raises(CommandError, match="No space left"):
        call_command("backup", path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [previous_content]


def test_backup_does_not_overwrite_other_file(restored_database, tmp_path):
    (path := tmp_path / "ratings.csv").write_text("existing content")
    with pytest.raises(CommandError, match="not a backup"):
        call_command("backup", path)
    assert path.read_text() == "existing content"


def test_backup_does_not_overwrite_zip_with_corrupt_central_directory(restored_database, tmp_path):
    (path := tmp_path / "a.zip").write_bytes(V1_BACKUP.read_bytes().replace(b"PK\1\2", b"????"))
    with pytest.raises(CommandError, match="not a backup"):
        call_command("backup", path)


def test_backup_of_empty_database_fails_and_writes_no_file(empty_database, tmp_path):
    with pytest.raises(CommandError, match="missing or empty"):
        call_command("backup", tmp_path)
    assert list(tmp_path.iterdir()) == []
