"""Tests of inferring the scale of a labelled file."""

import pytest

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import Record
from annotation.partitions import ENGLISH, RUSSIAN
from annotation.scales import CEFR, ESL, RU_GRADE
from scoring.training.study.scale_inference import read_difficulties


def make_record(label, row_number, language):
    """Return a record with `label` as its `value` (number), `level` (str) or fields (dict)."""
    if isinstance(label, dict):
        fields = label
    elif isinstance(label, str):
        fields = {"level": label}
    else:
        fields = {"value": label}
    cells = {name: str(value) for name, value in fields.items()}
    return Record("Text", f"row {row_number}", language=language.code, **cells)


def read_label_difficulties(*labels, language=ENGLISH, scale=None):
    records = [
        make_record(label, row_number, language) for row_number, label in enumerate(labels, 1)
    ]
    return read_difficulties(records, language, scale)


@pytest.mark.parametrize(
    ("labels", "expected_scale", "values"),
    [
        (["Elementary", "upper-int", "Advanced"], ESL, [10, 70, 90]),
        (["a2", "C1"], CEFR, [2, 5]),
        (["B1", "B2", "Advanced"], CEFR, [3, 4, 5]),
        (["Intermediate", 5], ESL, [50, 5]),
        ([{"value": 5, "scale": "esl"}], ESL, [5]),
        ([{"value": 3, "level": "Elementary"}], CEFR, [3]),
        ([0.9, 6.3], CEFR, [0.9, 6.3]),
        ([30, 50], ESL, [30, 50]),
    ],
)
def test_read_difficulties_uses_declared_or_inferred_scale(labels, expected_scale, values):
    scale, difficulties = read_label_difficulties(*labels)
    assert scale == expected_scale
    assert [scale.to_value(difficulty) for difficulty in difficulties] == pytest.approx(values)


@pytest.mark.parametrize("labels", [(1, 12), (200, 1400), (-3.5, 1.5)])
def test_custom_scale_maps_value_range_to_cefr_range(labels):
    scale, difficulties = read_label_difficulties(*labels)
    assert difficulties == pytest.approx([1, 6])
    assert [scale.to_value(difficulty) for difficulty in difficulties] == pytest.approx(labels)


@pytest.mark.parametrize(
    ("labels", "label", "same_level_value", "other_level_value"),
    [
        ((1, 5), 3, 2.5, 3.5),
        ((0, 4), 0, 0.4, 0.6),
        ((10, 90), 50, 59, 60),
        ((1, 2, 12), 11, 11.4, 11.6),
        ((200, 300, 1400), 300, 349, 351),
        ((-3.5, 1.5), -2.2, -1.6, -2.6),
    ],
)
def test_custom_scale_rounds_values_to_nearest_level(
    labels, label, same_level_value, other_level_value
):
    scale, _ = read_label_difficulties(*labels)
    level_numbers = [
        scale.get_level_number(scale.to_difficulty(value))
        for value in (label, same_level_value, other_level_value)
    ]
    assert level_numbers[0] == level_numbers[1] != level_numbers[2]


@pytest.mark.parametrize(
    "invalid_label", ["Tricky", {"value": "hard"}, {"value": "nan"}, {"value": "1e400"}]
)
def test_invalid_label_error_names_its_row(invalid_label):
    with pytest.raises(IngestionError, match="In row 2: "):
        read_label_difficulties(3, invalid_label)


@pytest.mark.parametrize(
    ("labels", "requested_scale", "expected_scale"),
    [
        ((1, 6), None, CEFR),
        ((1, 6), RU_GRADE, RU_GRADE),
        ((5, 7), None, RU_GRADE),
        ((1, 17), None, RU_GRADE),
        (("A2", "B1"), None, CEFR),
        (("2 класс", "5"), None, RU_GRADE),
    ],
)
def test_russian_values_are_grades_unless_within_cefr_range(
    labels, requested_scale, expected_scale
):
    assert (
        read_label_difficulties(*labels, language=RUSSIAN, scale=requested_scale)[0]
        == expected_scale
    )


def test_read_difficulties_rejects_mixed_grades_and_cefr_levels():
    with pytest.raises(IngestionError, match="In row 3: a level on the CEFR scale"):
        read_label_difficulties("2 класс", "5 класс", "B1", language=RUSSIAN)
