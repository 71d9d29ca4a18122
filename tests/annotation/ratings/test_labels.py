"""Tests for parsing the ratings in imported records."""

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.ratings.labels import read_labels
from annotation.scales import CEFR, ESL, RU_GRADE


def read_label(scale=ESL, **fields):
    return read_labels([Record("A text.", "row 2", **fields)], scale, "a.csv")[0]


def test_read_labels_accepts_unrounded_values_within_value_range():
    assert [read_label(value=value).value for value in ("-30", "37,25", "110")] == [-30, 37.25, 110]


def test_read_labels_uses_scale_of_level_name():
    assert (read_label(level="b2").scale, read_label(level="b2").value) == (CEFR, 4)


def test_read_labels_infers_scale_from_level_and_value():
    assert read_label(level="C1", value="5.2").scale == CEFR
    assert read_label(level="C1", value="90").scale == ESL


def test_read_labels_returns_none_without_level_or_value():
    assert read_label(rater="Head") is None


@pytest.mark.parametrize(
    "fields",
    [{"value": "7.1"}, {"value": "nan"}, {"value": "hard"}, {"level": "Middling"}, {"level": "3"}],
)
def test_read_labels_reports_location_of_invalid_label(fields):
    with pytest.raises(IngestionError, match=f"row 2.*{next(iter(fields.values()))}"):
        read_label(CEFR, **fields)


def test_read_labels_numbers_unattributed_raters_of_same_text():
    records = [Record(text, level="B1") for text in ("One.", "One.", "Two.")]
    raters = [label.rater for label in read_labels(records, CEFR, "a.csv")]
    assert raters == ["a.csv", "a.csv (2)", "a.csv"]


def test_read_labels_keeps_default_scale_for_ambiguous_level_and_value():
    labels = [read_label(CEFR, level="Elementary", value=value) for value in ("2", "6", "10")]
    assert [(label.scale, label.value) for label in labels] == [(CEFR, 2), (ESL, 6), (ESL, 10)]


def test_read_labels_accepts_decimal_level_only_for_whole_grade():
    assert read_label(RU_GRADE, level="1.0", language="ru").value == 1
    for scale, level in ((RU_GRADE, "1.1"), (CEFR, "3.0")):
        with pytest.raises(IngestionError, match="not a level"):
            read_label(scale, level=level, language="ru")
