"""Tests for the vocabulary endpoint."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotation.models import Text
from scoring.models import ScoreRequest
from tests.support.factories import write_jsonl


@pytest.mark.parametrize("text", ["She turned the offer down.", "Дети читали книги."])
def test_list_vocabulary_matches_command_and_stores_nothing(api_client, worker, tmp_path, text):
    row, stdout = {"id": "a", "text": text}, StringIO()
    path = write_jsonl(tmp_path / "texts.jsonl", [row])
    call_command("vocabulary", path, "--format=jsonl", stdout=stdout)
    result = api_client.post("vocabulary", row).json()
    assert result == json.loads(stdout.getvalue())
    assert result["entries"]
    assert not Text.objects.exists()
    assert not ScoreRequest.objects.exists()


def test_list_vocabulary_returns_no_entries_for_blank_text(api_client, worker):
    assert api_client.post("vocabulary", text=" ").json() == {"id": 1, "entries": []}


@pytest.mark.parametrize(
    ("body", "expected_status"),
    [
        ({"text": "word " * 10_001}, 413),
        ({"text": "word", "scale": "cefr"}, 422),
        ({"text": "word"}, 503),
    ],
    ids=["too many words", "unknown field", "no worker"],
)
def test_list_vocabulary_reports_errors(api_client, body, expected_status):
    assert api_client.post("vocabulary", body).status_code == expected_status
