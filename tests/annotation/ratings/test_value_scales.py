"""Tests for inferring the scale of imported values."""

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.ratings.labels import read_labels
from annotation.scales import CEFR, ESL, RU_GRADE


def read_scales(language, values):
    records = [Record("A text.", value=str(value), language=language) for value in values]
    return {label.scale for label in read_labels(records, None, "a.csv")}


@pytest.mark.parametrize(
    ("language", "values", "expected_scale"),
    [
        ("en", [1, 2.5, 6], CEFR),
        ("en", [3], CEFR),
        ("en", [-10, 4, 70], ESL),
        ("en", [10, 10], ESL),
        ("ru", [2, 9], RU_GRADE),
    ],
)
def test_unambiguous_scale_is_inferred(language, values, expected_scale):
    assert read_scales(language, values) == {expected_scale}


@pytest.mark.parametrize(
    ("language", "values"),
    [("en", [1, 8, 10]), ("en", [0, 1]), ("en", [2, 3, 44]), ("ru", [1, 6])],
)
def test_ambiguous_scale_is_rejected(language, values):
    with pytest.raises(IngestionError, match="--scale"):
        read_scales(language, values)


def test_values_with_scale_or_matching_level_do_not_affect_inference():
    records = [
        Record("One.", value="70", scale="esl"),
        Record("Two.", value="90", level="Advanced"),
        Record("Three.", value="3"),
    ]
    assert [label.scale for label in read_labels(records, None, "a.csv")] == [ESL, ESL, CEFR]
