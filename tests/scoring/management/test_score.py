"""Tests for the `score` command."""

import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from annotation.scales import CEFR
from tests.support.factories import EASY_TEXT, HARD_TEXT, WORKSHEET_TEXT, write_jsonl

OUTPUT_FIELDS = [
    "id",
    "title",
    "level",
    "value",
    "low",
    "high",
    "words",
    "sentences",
    "reason",
    "sublevel",
    "left_out",
]


def run_score_command(*arguments):
    output = io.StringIO()
    call_command("score", *map(str, arguments), stdout=output)
    return output.getvalue()


def test_score_writes_one_line_per_record_in_order_and_stores_nothing(installation, tmp_path):
    texts = [HARD_TEXT, "Welcome!", EASY_TEXT, "", HARD_TEXT]
    rows = [{"id": index, "text": text} for index, text in enumerate(texts)]
    path = write_jsonl(tmp_path / "a.jsonl", rows)
    output = installation.run("score", path, "--format", "jsonl").stdout
    lines = [json.loads(line) for line in output.splitlines()]
    hard, short, easy, empty, repeated = lines

    assert [(list(line), line["id"]) for line in lines] == [
        (OUTPUT_FIELDS, index) for index in range(5)
    ]
    assert (hard["level"], hard["reason"]) == ("Advanced", None)
    assert easy["low"] < easy["value"] < easy["high"] < hard["low"]
    assert (short["level"], short["sublevel"], short["value"]) == (None, None, None)
    assert (short["words"], short["sentences"]) == (1, 1)
    assert "too short" in empty["reason"]
    assert repeated["value"] == hard["value"]
    assert installation.get_status()["texts"] == 0


def test_score_reports_apparatus_unless_it_is_kept(db, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": EASY_TEXT}, {"text": WORKSHEET_TEXT}])
    clean, separated, _, whole = (
        json.loads(line)
        for options in ([], ["--keep-apparatus"])
        for line in run_score_command(path, "--format=jsonl", *options).splitlines()
    )
    assert separated["value"] == clean["value"]
    assert (separated["left_out"], whole["left_out"]) == ({"name-line": 2, "questions": 9}, {})
    assert whole["words"] > clean["words"]
    assert "name-line: 2; questions: 9" in run_score_command(path)


def test_score_reports_value_on_requested_scale(db, tmp_path):
    path = tmp_path / "a.txt"
    path.write_text(HARD_TEXT)
    esl, cefr = (
        json.loads(run_score_command(path, "--format=jsonl", f"--scale={scale}"))
        for scale in ("esl", "cefr")
    )
    assert esl["value"] == pytest.approx(10 + 25 * (cefr["value"] - 1.8))
    assert cefr["sublevel"] == CEFR.get_sublevel(cefr["value"])


def test_score_escapes_formula_in_csv_title(db, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"title": "=1+1", "text": EASY_TEXT}])
    (row,) = csv.DictReader(io.StringIO(run_score_command(path, "--format=csv")))
    assert (list(row), row["title"]) == (OUTPUT_FIELDS, "'=1+1")


def test_score_reports_missing_file_and_processes_remaining_files(db, tmp_path, capsys):
    valid_path = tmp_path / "valid.txt"
    valid_path.write_text(HARD_TEXT)
    with pytest.raises(CommandError):
        call_command("score", str(tmp_path / "missing.txt"), str(valid_path))
    captured = capsys.readouterr()
    assert "Advanced" in captured.out
    assert "missing.txt: No such file" in captured.err
