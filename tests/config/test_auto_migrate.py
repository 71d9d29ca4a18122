"""Tests of the automatic upgrade of a database from the first release."""

import gzip
import json
import sqlite3
import stat
from contextlib import closing

import pytest
import requests

from benchmarks.harness.http_session import HttpSession
from benchmarks.harness.installation import wait_until
from tests.fixtures import PASSWORD, V1_DATABASE

# An upgrade must not change the results of these queries. They use stored column names:
# `given_at` is `Rating.created_at`, and `number` is `LevelGuide.level_number`.
PRESERVED_DATA_QUERIES = (
    "SELECT username, password, role FROM annotation_user",
    "SELECT id, title, body, teacher_difficulty FROM annotation_text",
    "SELECT text_id, rater_id, value, is_current, given_at FROM annotation_rating",
    "SELECT text_id, difficulty FROM scoring_score",
    "SELECT is_active, parameters FROM scoring_modelversion",
    "SELECT number, description FROM annotation_levelguide",
)


def read_preserved_rows(installation):
    return [sorted(installation.query(sql)) for sql in PRESERVED_DATA_QUERIES]


@pytest.fixture
def v1_installation(installation):
    """Return an installation whose database has the first release's schema and data."""
    installation.data_directory.mkdir()
    with closing(sqlite3.connect(installation.data_directory / "levelshelf.sqlite3")) as connection:
        connection.executescript(gzip.decompress(V1_DATABASE.read_bytes()).decode())
    return installation


def test_upgrade_backs_up_v1_database_and_preserves_data(v1_installation):
    expected_rows = read_preserved_rows(v1_installation)
    severities = v1_installation.query("SELECT id, severity FROM annotation_rater ORDER BY 1")
    fingerprints = v1_installation.query("SELECT DISTINCT model_fingerprint FROM scoring_score")

    stderr = v1_installation.run("status").stderr
    (backup_path,) = (v1_installation.data_directory / "backups").iterdir()
    assert str(backup_path) in stderr
    assert stat.S_IMODE(backup_path.stat().st_mode) == 0o600
    with closing(sqlite3.connect(backup_path)) as connection:
        assert connection.execute("SELECT scale_key FROM annotation_school").fetchall() == [
            ("cefr",)
        ]

    assert read_preserved_rows(v1_installation) == expected_rows
    assert (
        v1_installation.query("SELECT rater_id, value FROM annotation_severity ORDER BY 1")
        == severities
    )
    ((scale_keys,),) = v1_installation.query("SELECT scale_keys FROM annotation_school")
    assert json.loads(scale_keys) == {"en": "cefr"}

    site_url = v1_installation.serve().url
    session = HttpSession()
    session.submit(session.get(site_url).url, username="Head", password=PASSWORD)
    # scoring_markup is the stored table name of `TextSpans`.
    wait_until(lambda: v1_installation.count_rows("scoring_markup") == 20)
    wait_until(lambda: v1_installation.count_rows("scoring_job WHERE status != 'done'") == 0)
    assert v1_installation.query(
        "SELECT replaces_id FROM scoring_modelversion WHERE is_active"
    ) == [(1,)]
    (fingerprint,) = v1_installation.query("SELECT DISTINCT model_fingerprint FROM scoring_score")
    assert fingerprint not in fingerprints
    assert "<mark>" in session.get(site_url, params={"q": "water"}).text
    for page in ("texts/1", "models", "models/1", "ratings", "rate/mine", "jobs"):
        assert session.get(f"{site_url}/{page}/").status_code == requests.codes.ok


def test_restore_migrates_backup_of_v1_database(v1_installation, tmp_path):
    expected_rows = read_preserved_rows(v1_installation)
    v1_installation.run("backup", tmp_path / "old.zip")
    assert v1_installation.query("SELECT scale_key FROM annotation_school")
    v1_installation.run("restore", tmp_path / "old.zip", "--replace")
    assert read_preserved_rows(v1_installation) == expected_rows
    assert v1_installation.count_rows("annotation_severity") == 2


def test_commands_reject_database_from_newer_version(v1_installation):
    with (
        closing(
            sqlite3.connect(v1_installation.data_directory / "levelshelf.sqlite3")
        ) as connection,
        connection,
    ):
        connection.execute(
            "INSERT INTO django_migrations VALUES (999, 'scoring', '9999', '2099-01-01')"
        )
    for command in (["status"], ["backup", v1_installation.data_directory]):
        assert "newer version" in v1_installation.run(*command, expect_success=False).stderr


def test_upgrade_drops_table_of_removed_api_app(v1_installation):
    with closing(
        sqlite3.connect(v1_installation.data_directory / "levelshelf.sqlite3")
    ) as connection:
        connection.executescript(
            "CREATE TABLE api_scorerequest (id integer PRIMARY KEY);"
            "INSERT INTO django_migrations VALUES (999, 'api', '0001_initial', '2027-01-01');"
        )
    v1_installation.run("status")
    table_names = v1_installation.query(
        "SELECT name FROM sqlite_master WHERE name LIKE '%scorerequest'"
    )
    assert table_names == [("scoring_scorerequest",)]
