"""Tests for the `import`, `train` and `export` commands."""

import json

import pytest
from django.core.management import call_command

from annotation.partitions import ENGLISH_PARTITION, PARTITIONS
from annotation.scales import CEFR
from benchmarks.harness.installation import Installation
from scoring.inference.registry import get_active_model
from scoring.jobs.activity import has_old_levels
from scoring.models import Analysis, ModelVersion
from tests.support.factories import (
    EASY_TEXT,
    MEDIUM_TEXT,
    add_graded_texts,
    add_scored_text,
    make_graded_rows,
    write_jsonl,
)
from tests.support.russian_factories import add_russian_texts


def test_import_train_and_score_work_in_empty_data_directory(installation, tmp_path):
    def score_sample_text():
        output = installation.run("score", sample_path, "--format=jsonl", "--scale=cefr").stdout
        return json.loads(output)["value"]

    sample_path = tmp_path / "sample.txt"
    sample_path.write_text(MEDIUM_TEXT)
    ratings_path = write_jsonl(tmp_path / "a.jsonl", make_graded_rows(20, level_offset=2))
    assert "At least 20" in installation.run("train", expect_success=False).stderr
    initial_value = score_sample_text()

    for _ in range(2):
        installation.run("import", ratings_path, "--scale", "cefr")
    expected_status = {"texts": 20, "scored": 20, "pending": 0, "failed": 0, "ratings": 20}
    assert installation.get_status() == expected_status

    assert "20 rated texts, in CEFR levels" in installation.run("train", "--activate").stdout
    assert score_sample_text() > initial_value + 1


def test_train_activates_only_with_flag_and_never_worse_model(db, monkeypatch, capsys):
    add_graded_texts(level_offset=2)
    call_command("train")
    monkeypatch.setattr(ModelVersion, "is_worse", True)
    call_command("train", "--activate")
    assert "was not activated" in capsys.readouterr().err
    assert (ModelVersion.objects.count(), get_active_model(ENGLISH_PARTITION).version) == (2, None)


def test_train_updates_outdated_and_failed_analyses_of_rated_texts(db, capsys):
    outdated_text, failed_text, *_ = add_graded_texts(22, level_offset=2)
    unrated_text = add_scored_text(EASY_TEXT, publisher_difficulty=1)
    Analysis.objects.filter(text__in=[outdated_text, unrated_text]).update(feature_version="0")
    Analysis.objects.filter(text=failed_text).update(status="failed", feature_version="")
    call_command("train", "--activate")
    assert get_active_model(ENGLISH_PARTITION).version.text_count == 22
    assert "analyses them again: 1." in capsys.readouterr().err
    assert not has_old_levels()


def test_train_uses_partition_of_language_option(db, capsys):
    add_graded_texts(22)
    add_russian_texts(CEFR, (1, 3, 5))
    call_command("train", "--language", "ru", "--activate")
    assert "21 rated texts, in CEFR levels" in capsys.readouterr().out
    assert get_active_model(PARTITIONS["ru-cefr"]).version == ModelVersion.objects.get()


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_export_round_trips_through_empty_installation(installation, tmp_path, suffix):
    rows = [
        {"text": EASY_TEXT, "title": "=1+1", "level": "Beginner", "rater": "Zoë", "group": "pets"},
        {"text": EASY_TEXT, "value": 2.123456789, "scale": "cefr", "rater": "-two", "blind": "no"},
        {"text": '- A list; with "quotes"\n- And more', "level": "B2", "title": "'=kept"},
    ]
    installation.run("import", write_jsonl(tmp_path / "a.jsonl", rows), "--no-wait")
    export_path = tmp_path / f"ratings.{suffix}"
    installation.run("export", export_path)
    with Installation(tmp_path / "second") as second_installation:
        second_installation.run("import", export_path, "--no-wait")
        exports = [
            instance.run("export", "--format=jsonl").stdout
            for instance in (installation, second_installation)
        ]
    assert exports[0] == exports[1]
    assert [json.loads(line)["value"] for line in exports[1].splitlines()] == [-10, 2.123456789, 4]
