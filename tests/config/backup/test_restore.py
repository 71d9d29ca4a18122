"""Tests of verifying and restoring backups."""

import json
import random
from contextlib import suppress
from zipfile import ZipFile

import pytest
from django.conf import global_settings
from django.core.management import CommandError, call_command

from annotation.models import Rating, Text, User
from annotation.partitions import ENGLISH_PARTITION
from config.backup.archive import MANIFEST_FILENAME, BackupError, verify_backup
from scoring.inference.registry import get_active_model
from scoring.models import Analysis, ModelVersion, Score, TopicEmbedding
from scoring.search.full_text import find_matching_ids, parse_query
from scoring.search.vector_index import TOPIC_INDEX, load_topic_vector
from tests.fixtures import PASSWORD, V1_BACKUP
from tests.scoring.search.index_assertions import assert_index_is_current, read_entries
from tests.support.factories import add_text, rate_text


def read_members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_modified_backup(path, modified_name, transform):
    """Copy `V1_BACKUP` to `path` with valid checksums, applying `transform` to one member."""
    with ZipFile(path, "w") as archive:
        for member_name, content in read_members(V1_BACKUP).items():
            archive.writestr(
                member_name, transform(content) if member_name == modified_name else content
            )
    return path


def write_backup_with_manifest(path, **changes):
    """Copy `V1_BACKUP` to `path`, with `changes` merged into its manifest."""
    return write_modified_backup(
        path, MANIFEST_FILENAME, lambda content: json.dumps(json.loads(content) | changes)
    )


def test_restore_loads_all_data_of_format_1_backup(restored_database, client, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    assert (Text.objects.count(), Text.objects.shared().count()) == (25, 23)
    assert (Rating.objects.count(), Rating.objects.current().count()) == (61, 60)
    assert Score.objects.filter(difficulty__isnull=False).count() == 25
    assert get_active_model(ENGLISH_PARTITION).version == ModelVersion.objects.get()
    assert Text.objects.get(pk__in=find_matching_ids(parse_query("собаки", "ru"))).title == "Маша"
    assert len(assert_index_is_current()) == Text.objects.filter(deleted_at=None).count()

    client.post("/sign-in/", {"username": "Teacher", "password": PASSWORD})
    private_text = Text.objects.get(private_to__isnull=False)
    assert "Private" in client.get(private_text.get_absolute_url()).text
    rate_text(add_text("A new text, which needs a new id."), "Newcomer", 2)


def test_restore_requires_replace_and_backs_up_existing_data(
    empty_database, admin_client, settings
):
    add_text(title="Only here")
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", V1_BACKUP)
    assert Text.objects.get().title == "Only here"

    call_command("restore", V1_BACKUP, replace=True)
    assert not Text.objects.filter(title="Only here").exists()
    assert admin_client.get("/").url.startswith("/sign-in/")
    call_command("restore", max((settings.DATA_DIR / "backups").glob("*.zip")), replace=True)
    assert Text.objects.get().title == "Only here"


def test_failed_restore_rolls_back(empty_database, tmp_path):
    text = add_text(title="Only here")
    dangling_key_backup = write_modified_backup(
        tmp_path / "a.zip", "annotation.rater.jsonl", lambda rows: rows.replace(b"[1,", b"[99,")
    )
    with pytest.raises(CommandError, match="Nothing was changed"):
        call_command("restore", dangling_key_backup, replace=True)
    assert list(Text.objects.filter(pk__in=find_matching_ids(parse_query("only", "en")))) == [text]
    assert not User.objects.exists()


def test_restore_invalidates_topic_index_and_requeues_running_analysis(restored_database, tmp_path):
    first_text, second_text = Text.objects.order_by("pk")[:2]
    vector = load_topic_vector(first_text)
    assert TOPIC_INDEX.find_nearest_ids(vector, 0.9, 25).count(second_text.pk) == 0
    TopicEmbedding.objects.filter(text=second_text).update(vector=first_text.topic_embedding.vector)
    Analysis.objects.filter(text=first_text).update(
        status="running", claimed_by="stopped-worker", attempt_count=3
    )
    call_command("backup", tmp_path / "a.zip")
    call_command("restore", tmp_path / "a.zip", replace=True)
    assert second_text.pk in TOPIC_INDEX.find_nearest_ids(vector, 0.9, 25)
    assert Analysis.objects.get(text=first_text).status == "pending"


def test_restore_of_a_current_backup_rebuilds_the_search_index(restored_database, tmp_path):
    expected_entries = assert_index_is_current()
    call_command("backup", tmp_path / "a.zip")
    call_command("restore", tmp_path / "a.zip", replace=True)
    assert read_entries() == expected_entries


@pytest.mark.parametrize(
    "changes", [{"format": 2}, {"migrations": [["annotation", "9999_from_the_future"]]}]
)
def test_verify_backup_rejects_newer_version(tmp_path, changes):
    with pytest.raises(BackupError, match="newer version"):
        verify_backup(write_backup_with_manifest(tmp_path / "a.zip", **changes))


def test_verify_backup_rejects_missing_table_or_row(tmp_path):
    for path in (
        write_backup_with_manifest(tmp_path / "a.zip", tables={}),
        write_modified_backup(
            tmp_path / "b.zip", "annotation.rating.jsonl", lambda rows: rows.partition(b"\n")[2]
        ),
    ):
        with pytest.raises(BackupError, match="damaged"):
            verify_backup(path)


def test_verify_backup_rejects_truncation_and_corrupted_data(tmp_path):
    content = V1_BACKUP.read_bytes()
    path = tmp_path / "a.zip"
    rng = random.Random(0)
    central_directory_offsets = range(len(content) - 1500, len(content))
    for offset in rng.sample(range(len(content)), 10) + rng.sample(central_directory_offsets, 20):
        path.write_bytes(content[:offset])
        with pytest.raises(BackupError, match="damaged"):
            verify_backup(path)
        path.write_bytes(content[:offset] + bytes([content[offset] ^ 0x81]) + content[offset + 1 :])
        with suppress(BackupError):
            verify_backup(path)
            assert read_members(path) == read_members(V1_BACKUP)
