"""Tests that the database and backup of release 0.3.0 open with all their rows and levels."""

import json
import lzma
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from benchmarks.harness.http_session import HttpSession
from tests.fixtures import PASSWORD, RELEASE_0_3_BACKUP, RELEASE_0_3_DATABASE
from tests.support.factories import write_jsonl

# Every column of the annotation tables is compared, and these columns of the scoring tables.
# The queries use stored names: scoring_markup.outline is `TextSpans.spans`, scoring_topic is
# `TopicEmbedding`, `shelf` is the partition key, and `words` is `Analysis.word_count`.
SCORING_QUERIES = (
    "SELECT text_id, model_fingerprint, difficulty, low, high FROM scoring_score",
    "SELECT text_id, status, feature_version, words, embedding FROM scoring_analysis",
    "SELECT text_id, outline FROM scoring_markup",
    "SELECT text_id, vector FROM scoring_topic",
    "SELECT shelf, is_active, parameters, held_out, comparison, data FROM scoring_modelversion",
)
# In CEFR levels. The released pretrained model's error on the fixture's ratings is 0.79.
MAX_MEAN_DIFFICULTY_CHANGE = 0.4


@pytest.fixture
def released_database(tmp_path):
    path = tmp_path / "released.sqlite3"
    path.write_bytes(lzma.decompress(RELEASE_0_3_DATABASE.read_bytes()))
    with closing(sqlite3.connect(path)) as connection:
        yield connection


@pytest.fixture(params=["database", "backup"])
def upgraded_installation(request, installation):
    if request.param == "database":
        installation.data_directory.mkdir()
        database_path = installation.data_directory / "levelshelf.sqlite3"
        database_path.write_bytes(lzma.decompress(RELEASE_0_3_DATABASE.read_bytes()))
    else:
        installation.run("restore", RELEASE_0_3_BACKUP)
    return installation


def build_annotation_queries(connection):
    """Return a query for each annotation table, of every column that is not generated."""
    tables = connection.execute(
        "SELECT tables.name, group_concat('\"' || columns.name || '\"') "
        "FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns "
        "WHERE tables.type = 'table' AND tables.name LIKE 'annotation%' GROUP BY 1"
    )
    return [f"SELECT {columns} FROM {table}" for table, columns in tables]


def test_upgrade_preserves_rows_and_search(upgraded_installation, released_database):
    # Every analysis is from an earlier feature version.
    status = upgraded_installation.get_status()
    assert (status["scored"], status["failed"]) == (0, 0)
    for query in (*build_annotation_queries(released_database), *SCORING_QUERIES):
        expected_rows = released_database.execute(f"{query} ORDER BY 1").fetchall()
        assert expected_rows, query
        assert upgraded_installation.query(f"{query} ORDER BY 1") == expected_rows, query

    site_url, session = upgraded_installation.serve(worker_count=0).url, HttpSession()
    session.submit(session.get(site_url).url, username="Head", password=PASSWORD)
    assert "<mark>" in session.get(site_url, params={"q": "water"}).text
    for path in ("texts/1", "texts/1/handout", "models", "models/1", "ratings", "rate/mine"):
        assert session.get(f"{site_url}/{path}/").status_code == 200, path


@pytest.mark.parametrize("upgraded_installation", ["database"], indirect=True)
def test_score_refits_the_released_model(upgraded_installation, released_database, tmp_path):
    texts = released_database.execute(
        "SELECT body, difficulty FROM annotation_text JOIN scoring_score ON id = text_id "
        "WHERE shelf = 'en-cefr'"
    ).fetchall()
    path = write_jsonl(tmp_path / "texts.jsonl", [{"text": body} for body, _ in texts])

    output = upgraded_installation.run("score", path, "--scale", "cefr", "--format", "jsonl").stdout

    values = [json.loads(line)["value"] for line in output.splitlines()]
    expected_values = [difficulty for _, difficulty in texts]
    assert len(values) == 24
    assert abs(np.subtract(values, expected_values)).mean() < MAX_MEAN_DIFFICULTY_CHANGE
    ((training_data,),) = released_database.execute("SELECT data FROM scoring_modelversion")
    assert upgraded_installation.query(
        "SELECT is_active, replaces_id, data FROM scoring_modelversion ORDER BY id"
    ) == [(False, None, training_data), (True, 1, training_data)]
