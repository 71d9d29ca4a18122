"""Tests for the `evaluate` command."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from scoring.engine.study import experiment
from tests.support.factories import make_graded_rows, write_jsonl
from tests.support.russian_factories import make_russian_rows

MODEL_NAMES = [
    "mean",
    "length",
    "fog",  # the readability formula baseline
    "readability",
    "vocabulary",
    "syntax",
    "all",
    "selected",
    "production",
]
ROWS = make_graded_rows(level_offset=0)


@pytest.fixture
def run_evaluate(db, tmp_path, monkeypatch):
    """Return a function that runs the command on `rows` and returns (stdout, stderr)."""
    monkeypatch.setattr(experiment, "FOLD_COUNT", 3)

    def run_command(rows, *options):
        stdout, stderr = io.StringIO(), io.StringIO()
        path = write_jsonl(tmp_path / "rows.jsonl", rows)
        call_command("evaluate", str(path), *options, stdout=stdout, stderr=stderr)
        return stdout.getvalue(), stderr.getvalue()

    return run_command


def evaluate_to_json(run_evaluate, rows, *options):
    return json.loads(run_evaluate(rows, "--format", "json", *options)[0])


def test_evaluate_writes_metrics_to_stdout_and_notes_to_stderr(run_evaluate):
    rows = [*ROWS, {"text": "Welcome!", "value": 1}, {"text": "Not rated."}]
    output, notes = run_evaluate(rows, "--format", "json")
    metrics_by_model = json.loads(output)
    assert list(metrics_by_model) == MODEL_NAMES
    assert all(
        list(metrics) == ["mae", "rmse", "exact", "pearson"]
        for metrics in metrics_by_model.values()
    )
    assert metrics_by_model["production"]["mae"] < metrics_by_model["mean"]["mae"] / 2
    for note in ("24 texts in 3 folds", "no label: 1", "not in English: 1"):
        assert note in notes


@pytest.mark.parametrize(("factor", "shift"), [(25, -35), (200, 0)], ids=["ESL", "neither scale"])
def test_evaluate_reports_errors_in_label_units(run_evaluate, factor, shift):
    cefr_metrics = evaluate_to_json(run_evaluate, ROWS)
    metrics_by_model = evaluate_to_json(
        run_evaluate, [row | {"value": row["value"] * factor + shift} for row in ROWS]
    )
    for model in ("mean", "all", "production"):
        assert metrics_by_model[model]["mae"] == pytest.approx(
            factor * cefr_metrics[model]["mae"], rel=0.01
        )


def test_evaluate_averages_duplicate_texts(run_evaluate):
    duplicated_rows = [
        row | {"value": row["value"] + offset} for row in ROWS for offset in (-0.5, 0.5)
    ]
    assert evaluate_to_json(run_evaluate, duplicated_rows) == evaluate_to_json(run_evaluate, ROWS)


def test_evaluate_table_lists_every_model_and_respects_train_size(run_evaluate):
    table, _ = run_evaluate(ROWS, "--train-size", "6")
    assert [line.split()[0] for line in table.splitlines()] == ["model", *MODEL_NAMES]
    assert table != run_evaluate(ROWS)[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[:3], "At least 20 rated texts are needed, and there are 3"),
        ([{"text": "Not rated."}], "No text in .*rows.jsonl has a “level” or a “value”"),
        ([ROWS[0], {"text": "Text", "level": "Tricky"}], "line 2: “Tricky” is not a level"),
    ],
)
def test_evaluate_rejects_invalid_file(run_evaluate, rows, message):
    with pytest.raises(CommandError, match=message):
        run_evaluate(rows)


def test_evaluate_detects_russian_and_nests_study_results(run_evaluate):
    output, notes = run_evaluate([*make_russian_rows((2, 9, 17)), ROWS[0]], "--format", "json")
    metrics_by_model = json.loads(output)
    assert list(metrics_by_model) == MODEL_NAMES
    assert metrics_by_model["production"]["mae"] < metrics_by_model["mean"]["mae"]
    assert metrics_by_model["all"]["study"]["trials"][0] == "Trained on first, tested on second"
    assert "school grade scale" in notes
    assert "not in Russian: 1" in notes
    assert "fitted without it" not in notes


def test_evaluate_omits_pretrained_model_for_russian_cefr(run_evaluate):
    rows = make_russian_rows((1, 3, 6))
    table, notes = run_evaluate(rows)
    assert "Trained on second, tested on first" in table
    assert "read as the CEFR scale" in notes
    assert "fitted without it" in notes
    assert "fitted without it" not in run_evaluate(rows, "--scale", "ru-grade")[1]
    with pytest.raises(CommandError, match="Russian is not rated on --scale esl"):
        run_evaluate(rows, "--scale", "esl")
