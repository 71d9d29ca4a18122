"""Tests of backup and restore across databases and under concurrent writes."""

from zipfile import ZipFile

import pytest

from benchmarks.harness.http_session import create_admin_session
from benchmarks.harness.installation import wait_until
from benchmarks.harness.services import build_service_environment
from benchmarks.harness.teachers import (
    SimulatedTeacher,
    create_teachers,
    run_teachers,
    write_generated_texts,
)
from config.backup.archive import read_rows, verify_backup
from tests.fixtures import RELEASE_0_3_BACKUP

SCORES_SQL = """SELECT id, teacher_difficulty, difficulty, low, high, model_fingerprint
    FROM annotation_text JOIN scoring_score ON text_id = id ORDER BY id"""
# Another connection saves a text before each table is read.
CONCURRENT_WRITE_BACKUP_SCRIPT = """
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from annotation.ingestion.records import Record
from config.backup import archive, create
from scoring.library.add_texts import add_records

def write_rows(file, label, rows):
    with ThreadPoolExecutor(1) as executor:
        executor.submit(add_records, [Record("Saved before " + label)]).result()
    return archive.write_rows(file, label, rows)

add_records([Record("Saved before the backup.")])
create.write_rows = write_rows
create.write_backup(Path({path!r}))
"""


def read_backup_tables(path):
    """Return the rows of the backup at `path` as dictionaries, by table label."""
    with ZipFile(path) as archive:
        return {
            label: [dict(zip(table.columns, row, strict=True)) for row in read_rows(archive, label)]
            for label, table in verify_backup(path).tables.items()
        }


@pytest.mark.services
def test_backup_round_trip_through_postgresql_preserves_data(services, make_installation, tmp_path):
    def capture_state(installation, backup_path):
        installation.run("backup", backup_path)
        tables = read_backup_tables(backup_path)
        for topic_embedding in tables["scoring.topic"]:  # The stored label of `TopicEmbedding`.
            del topic_embedding["id"]  # A restore assigns new ids.
        exported = installation.run("export", "--format", "jsonl").stdout
        return tables, exported, installation.query(SCORES_SQL)

    source, destination = make_installation("source"), make_installation("destination")
    postgresql_installation = make_installation(
        "postgresql", **build_service_environment(*services)
    )
    source.run("restore", RELEASE_0_3_BACKUP)
    expected_state = capture_state(source, tmp_path / "1.zip")
    assert all(expected_state[0][label] for label in verify_backup(RELEASE_0_3_BACKUP).tables)

    postgresql_installation.run("restore", tmp_path / "1.zip")
    assert capture_state(postgresql_installation, tmp_path / "2.zip") == expected_state
    destination.run("restore", tmp_path / "2.zip")
    assert capture_state(destination, tmp_path / "3.zip") == expected_state

    # The id sequences were reset, so an import succeeds, and the restored model scores the text.
    postgresql_installation.run(
        "import", write_generated_texts(tmp_path / "new.jsonl", 1, word_count=60)
    )
    scores = postgresql_installation.query(SCORES_SQL)
    assert scores[-1][-1] == scores[0][-1]


def test_backup_reads_one_snapshot_and_does_not_block_writes(stack_installation, tmp_path):
    stack_installation.run("setup")
    stack_installation.run(
        "shell", "-c", CONCURRENT_WRITE_BACKUP_SCRIPT.format(path=str(tmp_path / "a.zip"))
    )
    tables = read_backup_tables(tmp_path / "a.zip")
    assert len(tables["annotation.text"]) == len(tables["scoring.analysis"]) == 1
    assert stack_installation.count_rows("annotation_text") == 1 + len(tables)


def test_backup_and_restore_work_while_server_is_running(stack_installation, tmp_path):
    stack_installation.serve(worker_count=0)
    with run_teachers(
        create_teachers(stack_installation, 4),
        [SimulatedTeacher.paste_text, SimulatedTeacher.rate_text],
        mean_pause_seconds=0,
    ):
        wait_until(lambda: stack_installation.count_rows("annotation_rating"))
        stack_installation.run("backup", tmp_path / "a.zip")
        tables = read_backup_tables(tmp_path / "a.zip")
        texts = tables["annotation.text"]
        wait_until(lambda: stack_installation.count_rows("annotation_text") > len(texts))
    assert 0 < len(texts) == len(tables["scoring.analysis"])
    assert sum(text["rating_count"] for text in texts) == len(tables["annotation.rating"])

    stack_installation.run("restore", tmp_path / "a.zip", "--replace")
    assert stack_installation.count_rows("annotation_text") == len(texts)
    admin_session = create_admin_session(stack_installation)
    assert (
        "<mark>text</mark>" in admin_session.get(stack_installation.url, params={"q": "text"}).text
    )
