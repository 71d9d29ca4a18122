"""Tests that Russian texts use the same pages as English ones, in separate partitions.

A `Partition` is one language on one difficulty axis. The query parameter `shelf` selects it.
"""

import os
import subprocess
import sys

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import read_records
from annotation.ingestion.records import Record
from annotation.models import Assignment, Rating, Severity, Text
from annotation.partitions import detect_language
from annotation.ratings.exports import export_ratings
from annotation.ratings.imports import prepare_import
from annotation.ratings.labels import read_labels
from annotation.scales import CEFR, ESL, RU_GRADE
from scoring.analysis.batches import analyse_unfinished_texts
from scoring.inference.predict import score_records
from scoring.library.add_texts import add_records
from tests.support.factories import (
    EASY_TEXT,
    RUSSIAN_TEXT,
    add_scored_text,
    add_text,
    search_titles,
)

STRESSED_TEXT = RUSSIAN_TEXT.replace("лесу", "лесу\u0301").replace("Каждое", "Ка\u0301ж\xadдое")


def import_records(records, scale=None):
    records, labels, _ = prepare_import(records, scale, "file")
    return add_records(records, labels, scale=scale)


@pytest.mark.parametrize(
    ("text", "declared_language", "expected_code"),
    [
        ("Привет, Tom!", "", "ru"),
        ("He said “да” and left.", "", "en"),
        ("Їжак жив у старому лісі біля річки і щоранку ходив до води. " * 3, "", "en"),
        ("Hello", "Russian", "ru"),
        ("Привет", "en-GB", "en"),
    ],
)
def test_detect_language_prefers_declared_language(text, declared_language, expected_code):
    assert detect_language(Record(text, language=declared_language)).code == expected_code


@pytest.mark.parametrize("level_name", ["5", "Grade 5", "5 класс", "5-й класс"])
def test_read_labels_accepts_grade_spellings(level_name):
    (label,) = read_labels([Record(RUSSIAN_TEXT, level=level_name)], None, "file")
    assert (label.scale, label.value) == (RU_GRADE, 5)


@pytest.mark.parametrize(
    ("record", "scale"),
    [
        (Record(EASY_TEXT, level="Grade 5"), None),
        (Record(EASY_TEXT, value="5"), RU_GRADE),
        (Record(RUSSIAN_TEXT, value="30"), ESL),
        (Record(RUSSIAN_TEXT, level="5"), CEFR),
    ],
)
def test_read_labels_rejects_scale_mismatch(record, scale):
    with pytest.raises(IngestionError):
        read_labels([record], scale, "file")


def test_english_only_pages_do_not_mention_russian(admin_client, teacher_client):
    text = add_scored_text()
    paths = ["/", "/texts/new/", f"/texts/{text.pk}/", f"/texts/{text.pk}/edit/", "/rate/"]
    paths += ["/ratings/", "/ratings/import/", "/settings/", "/models/", "/study/"]
    for path in [*paths, f"/people/{teacher_client.user.pk}/"]:
        page = admin_client.get(path).text
        assert not any(word in page for word in ("Russian", "ru-grade", "school grade")), path


def test_english_import_does_not_load_russian_modules(tmp_path):
    script = f"""
import sys
from django.urls import get_resolver
from django.core.management import call_command
get_resolver().check()
call_command("import", {str(tmp_path / "a.txt")!r})
russian_packages = ("slovnet", "pymorphy", "natasha", "navec")
print([name for name in sys.modules if name.startswith(russian_packages)])
"""
    (tmp_path / "a.txt").write_text(EASY_TEXT)
    command = [sys.executable, "-m", "config", "shell", "-v0", "-c", script]
    environment = os.environ | {"LEVELSHELF_HOME": str(tmp_path / "data"), "DATABASE_URL": ""}
    process = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert process.stdout.splitlines()[-1] == "[]"


@pytest.mark.parametrize(
    "query_text", ["ежики", "ЛЕС", "человек", "идти", '"теплая нора"', "ре\u0301ка"]
)
def test_search_handles_inflection_case_and_yo(teacher_client, query_text):
    add_text(title="English")
    add_text(STRESSED_TEXT.replace("\xad", ""), title="Russian")
    assert search_titles(teacher_client, q=query_text, shelf="ru-grade") == ["Russian"]
    assert "<mark>" in teacher_client.get("/", {"q": query_text}).text
    assert search_titles(teacher_client, shelf="en-cefr") == ["English"]


def test_stress_marks_and_soft_hyphens_do_not_affect_score_or_deduplication(teacher_client):
    plain_result, stressed_result = score_records(
        [Record(RUSSIAN_TEXT), Record(STRESSED_TEXT)], None, print
    )
    assert plain_result[2:] == stressed_result[2:]
    for body in (STRESSED_TEXT, RUSSIAN_TEXT):
        teacher_client.post("/texts/new/", {"text": body})
    assert Text.objects.count() == 1


def test_russian_report_shows_grade_and_highlights_constructions(teacher_client):
    text = add_scored_text(RUSSIAN_TEXT.replace("берегу", "бе\u0301регу") + " Вот околица.")
    page = teacher_client.get(text.get_absolute_url())
    assert page.context["summary"].assigned_levels[0].level.name.startswith("Grade")
    assert "social studies textbooks for grades 5–11" in page.text
    assert "гулявшие по бе\u0301регу</mark>" in page.text
    assert 'title="околица (rare word)"' in page.text
    assert 'Long coordinating chain">' in page.text


def test_russian_cefr_text_has_no_level_without_model(teacher_client):
    add_records([Record(RUSSIAN_TEXT)], scale=CEFR)
    analyse_unfinished_texts()
    page = teacher_client.get(Text.objects.get().get_absolute_url())
    assert "no model for Russian by CEFR yet" in page.text
    assert page.context["summary"].assigned_levels == []
    russian_result, english_result = score_records(
        [Record(RUSSIAN_TEXT), Record(EASY_TEXT)], CEFR, print
    )
    assert (russian_result.value, english_result.reason) == (None, None)
    assert "no model" in russian_result.reason


def test_teacher_rates_only_assigned_languages(teacher_client, admin_client):
    add_text()
    add_text(RUSSIAN_TEXT)
    assert "Ёжик" not in teacher_client.get("/rate/?shelf=ru-grade").text
    account_fields = {"role": "teacher", "is_active": "on", "languages": ["ru"]}
    admin_client.post(f"/people/{teacher_client.user.pk}/", account_fields)
    assert "Ёжик" in teacher_client.get("/rate/").text

    english_assignment, russian_assignment = Assignment.objects.order_by("pk")
    for assignment, answer, expected_status in [
        (english_assignment, "A1", 403),
        (russian_assignment, "A1", 400),
        (russian_assignment, "Grade 2", 302),
    ]:
        assert (
            teacher_client.post(f"/rate/{assignment.pk}/answer/", {"answer": answer}).status_code
            == expected_status
        )
    assert Rating.objects.get().scale_and_value == ("ru-grade", 2)


def test_severity_does_not_affect_other_partitions(db):
    import_records(
        [
            Record(f"{RUSSIAN_TEXT} {number}", value=str(grade), rater=rater)
            for number in range(20)
            for rater, grade in (("strict", 9), ("lenient", 3))
        ]
    )
    import_records([Record(EASY_TEXT, level="A2", rater="strict")])
    import_records([Record(RUSSIAN_TEXT, value="9", rater="strict")])
    assert set(Severity.objects.values_list("partition", flat=True)) == {"ru-grade"}
    assert Text.objects.get(body=EASY_TEXT).teacher_difficulty == 2
    assert Text.objects.get(body=RUSSIAN_TEXT).teacher_difficulty < 7


def test_export_round_trip_preserves_both_russian_scales(db):
    import_records([Record(RUSSIAN_TEXT, level=level, rater="one") for level in ("Grade 2", "A2")])
    exported_csv = export_ratings("csv", anonymous=False)
    Text.objects.all().delete()
    import_records(read_records("ratings.csv", exported_csv))
    assert sorted(Rating.objects.values_list("text__partition", "scale", "value")) == [
        ("ru-cefr", "cefr", 2),
        ("ru-grade", "ru-grade", 2),
    ]
