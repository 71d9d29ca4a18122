"""Tests of the pipeline version: the frequency list, and the checksums of Stanza's models."""

import json

import pytest
from django.core.exceptions import ImproperlyConfigured

from scoring.analysis.batches import analyse_unfinished_texts
from scoring.engine.core import stanza_support
from scoring.inference import pipeline
from scoring.inference.pipeline import build_pipeline_filter, get_pipeline_version, load_analyser
from scoring.models import Analysis
from scoring.worker.maintenance import requeue_outdated_results
from tests.annotation.ingestion.readers.test_frequency_lists import WORDS
from tests.support.factories import add_scored_text, add_text


def test_custom_frequency_list_changes_pipeline_version_and_rank_features(db, settings, tmp_path):
    add_scored_text()
    default_version = get_pipeline_version("en")
    assert Analysis.objects.get().features["rank_unknown"] == 0

    settings.FREQUENCY_LIST_PATH = tmp_path / "list.txt"
    settings.FREQUENCY_LIST_PATH.write_text("\n".join(WORDS), encoding="utf-8")
    assert get_pipeline_version("en") != default_version
    Analysis._meta.get_field("feature_version").run_validators(
        get_pipeline_version("en")["feature_version"]
    )
    requeue_outdated_results()
    analyse_unfinished_texts()
    assert Analysis.objects.get(**get_pipeline_version("en")).features["rank_unknown"] > 0.8


def test_encoder_id_changes_only_the_english_pipeline_version(monkeypatch):
    english_version, russian_version = get_pipeline_version("en"), get_pipeline_version("ru")
    monkeypatch.setattr(pipeline, "ENCODER_ID", "other")
    assert get_pipeline_version("en") != english_version
    assert get_pipeline_version("ru") == russian_version


def test_missing_frequency_list_error_names_the_setting(settings, tmp_path):
    settings.FREQUENCY_LIST_PATH = tmp_path / "missing.csv"
    with pytest.raises(ImproperlyConfigured, match="LEVELSHELF_FREQUENCY_LIST"):
        load_analyser()


@pytest.mark.parametrize(
    ("language", "directory_name"), [("en", "stanza-1.11"), ("ru", "stanza-1.11-ru")]
)
def test_stanza_pipeline_version_includes_model_checksums(
    db, settings, tmp_path, monkeypatch, language, directory_name
):
    def write_checksums(model_checksum, index_checksum):
        checksums = {"pos.pt": model_checksum, "resources.json": index_checksum}
        checksums_path.write_text(json.dumps(checksums))

    def is_analysis_current():
        return Analysis.objects.filter(build_pipeline_filter(language)).exists()

    add_text()
    settings.PARSER, settings.MODELS_DIR = "stanza", tmp_path
    monkeypatch.setattr(stanza_support, "version", lambda package: "1.11.0")
    checksums_path = tmp_path / directory_name / "checksums.json"
    checksums_path.parent.mkdir()
    write_checksums("original", "original")
    Analysis.objects.update(**get_pipeline_version(language))

    write_checksums("original", "republished")
    assert is_analysis_current()
    write_checksums("republished", "republished")
    assert not is_analysis_current()
    checksums_path.unlink()
    assert is_analysis_current()
