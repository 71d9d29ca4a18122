"""Tests for the `vocabulary` command."""

import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.models import Text
from annotation.scales import CEFR
from tests.support.factories import write_jsonl

ENTRY_FIELDS = ["text", "headword", "pos", "value", "level", "definition", "substitutes"]
SENTENCE = "Amina purchased 3 books."


@pytest.fixture
def run_command(db, tmp_path):
    def run_on_rows(rows, *arguments):
        output = io.StringIO()
        call_command(
            "vocabulary", write_jsonl(tmp_path / "a.jsonl", rows), *arguments, stdout=output
        )
        return output.getvalue()

    return run_on_rows


def test_jsonl_has_one_line_per_record_in_order_and_stores_nothing(run_command):
    texts = [SENTENCE, "Дети читали книги.", "", "tenable", "1984", SENTENCE]
    rows = [{"id": index, "text": text} for index, text in enumerate(texts)]
    lines = [json.loads(line) for line in run_command(rows, "--format=jsonl").splitlines()]
    assert [(list(line), line["id"]) for line in lines] == [
        (["id", "entries"], index) for index in range(6)
    ]
    english, russian, empty, single_word, number, repeated = (line["entries"] for line in lines)
    assert [entry["headword"] for entry in english] == ["purchase", "book"]
    assert list(english[0]) == ENTRY_FIELDS
    assert english[0]["level"] == CEFR.get_level(english[0]["value"]).name != "A1"
    assert (russian[-1]["headword"], russian[-1]["definition"]) == ("книга", None)
    assert (empty, len(single_word), number, repeated) == ([], 1, [], english)
    assert not Text.objects.exists()


def test_csv_has_one_row_per_entry_and_escapes_formulas(run_command):
    output = run_command([{"id": "=1+1", "text": SENTENCE}], "--format=csv")
    verb, noun = csv.DictReader(io.StringIO(output))
    assert list(verb) == ["id", *ENTRY_FIELDS]
    assert (verb["id"], verb["text"], noun["level"]) == ("'=1+1", "purchased", "A1")
    assert verb["substitutes"].split("; ")[0] == "bought"


def test_table_is_the_default_format(run_command):
    header, verb, _ = run_command([{"id": "a", "text": SENTENCE}]).splitlines()
    assert header.split() == ["id", *ENTRY_FIELDS]
    assert verb.split()[:4] == ["a", "purchased", "purchase", "VERB"]


def test_missing_file_fails_after_the_other_files_are_listed(db, tmp_path, capsys):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": SENTENCE}])
    with pytest.raises(CommandError):
        call_command("vocabulary", tmp_path / "missing.txt", path)
    output = capsys.readouterr()
    assert "purchase" in output.out
    assert "missing.txt" in output.err
