"""Tests for the privacy and the groups of added records."""

import json

import pytest
from django.core.management import call_command

from annotation.ingestion.files import read_records
from annotation.ingestion.records import Record
from annotation.models import Text
from scoring.library.add_texts import add_records
from scoring.library.uploads import STILL_SHARED_WARNING, TextOptions, add_uploaded_records
from tests.support.factories import add_text, make_numbered_text, write_jsonl

pytestmark = pytest.mark.django_db


def add_rows(*rows):
    content = "\n".join(map(json.dumps, rows)).encode()
    return add_records(read_records("a.jsonl", content))


def get_groups():
    return list(Text.objects.order_by("pk").values_list("group", flat=True))


def test_import_command_skips_private_records(tmp_path, capsys):
    values = [True, "yes", 1, "ИСТИНА", False, None, "No"]
    rows = [{"text": f"Text {index}.", "private": value} for index, value in enumerate(values)]
    call_command("import", write_jsonl(tmp_path / "a.jsonl", rows), "--no-wait")
    assert set(Text.objects.values_list("body", flat=True)) == {"Text 4.", "Text 5.", "Text 6."}
    assert "Skipped 4 marked private" in capsys.readouterr().err


def test_upload_stores_private_rows_as_private(teacher_client):
    add_text("Known.")
    content = b"text,private\nSecret.,\nSecret.,yes\nOpen.,no\nKnown.,yes"
    result = add_uploaded_records(
        read_records("a.csv", content), teacher_client.user, TextOptions()
    )
    assert set(Text.objects.shared().values_list("body", flat=True)) == {"Open.", "Known."}
    assert Text.objects.get(body="Secret.").private_to == teacher_client.user
    assert result.warnings == [STILL_SHARED_WARNING]


def test_private_record_requires_owner():
    with pytest.raises(ValueError, match="added_by"):
        add_records([Record("Secret.", is_private=True)])


def test_corrected_file_replaces_or_clears_groups():
    add_rows(*({"text": text, "group": "old"} for text in ("One.", "Two.", "Three.")))
    result = add_rows(
        {"text": "One.", "group": "new"},
        {"text": "One.", "group": ""},
        {"text": "Two.", "group": ""},
        {"text": "Three."},
    )
    assert get_groups() == ["new", "", "old"]
    assert "Groups changed: 2" in str(result)


@pytest.mark.parametrize("first_group", ["", "article"])
def test_repeated_import_keeps_groups_of_near_duplicates(first_group):
    rows = [
        {"text": make_numbered_text(number), "group": group}
        for number, group in enumerate([first_group, ""])
    ]
    add_rows(*rows)
    expected_groups = get_groups()
    assert add_rows(*rows).regrouped_text_count == 0
    assert get_groups() == expected_groups
    assert expected_groups[0] == expected_groups[1] != ""
