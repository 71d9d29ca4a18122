"""Computes the `level` column of the lexicon: the mean of `labelled_level` and the open lists."""

from collections.abc import Iterator, Mapping
from math import inf
from pathlib import Path

from scoring.engine.languages.english.lexicon import tables
from scoring.engine.languages.english.lexicon.inflection import list_base_forms
from scoring.engine.languages.english.lexicon.open_lists import EntryKey, OpenLists
from scoring.engine.languages.english.lexicon.tables import SenseRow
from scoring.engine.languages.english.spelling import make_lookup_key

MIN_VALUE = 1.0
MAX_VALUE = 6.4
# The weight of an entry's own level in CEFR-J or Octanove, against the value predicted for it.
LISTED_VALUE_WEIGHT = 0.2
# Classroom words, such as "pencil", are easier than their frequency predicts.
MAX_PREDICTION_EXCESS = 0.3
# Frequency says nothing of an entry that is this much harder than another with the same spelling:
# "a say", "to fell".
MIN_RARE_USE_GAP = 1.0
# The words of these phrases keep their usual meanings, so they are evidence of the phrase's level.
TRANSPARENT_KINDS = ("compound-noun", "fixed-expression")
PHRASE_PENALTY = 0.5  # added to the value of a transparent phrase's hardest word
MAX_PHRASE_SHIFT = 0.7  # because a word may have another sense in the phrase: "fed up"


def rebuild_levels(data_directory: Path, open_lists: OpenLists) -> Iterator[Path]:
    """Rewrite the `level` column of each file in `data_directory`, and yield the file's path."""
    rows_by_path = {
        path: tables.read_sense_rows(path) for path in tables.list_sense_files(data_directory)
    }
    first_senses: dict[EntryKey, SenseRow] = {}
    for rows in rows_by_path.values():
        for row in rows:
            first_senses.setdefault(_get_key(row), row)
    values = _compute_values(first_senses, open_lists)
    for path, rows in rows_by_path.items():
        tables.replace_rows(
            path,
            [_set_level(row, first_senses[_get_key(row)], values[_get_key(row)]) for row in rows],
        )
        yield path


def _compute_values(
    first_senses: Mapping[EntryKey, SenseRow], open_lists: OpenLists
) -> dict[EntryKey, float]:
    """Return the CEFR value of each entry's first sense."""
    labels = {key: float(row.labelled_level) for key, row in first_senses.items()}
    values = dict(labels)
    word_keys = [key for key in labels if " " not in key[0]]
    commonest_keys = {key[0]: key for key in reversed(word_keys)}
    for key, predicted_value in zip(word_keys, open_lists.predict_values(word_keys), strict=True):
        rival_keys = [commonest_keys[key[0]]]
        rival_keys += ((base.spelling, base.pos) for base in list_base_forms(key[0]))
        if all(labels[key] - labels.get(rival, inf) < MIN_RARE_USE_GAP for rival in rival_keys):
            listed_value = open_lists.listed_values.get(key)
            values[key] = _combine_values(labels[key], predicted_value, listed_value)
    for key, row in first_senses.items():
        if row.kind in TRANSPARENT_KINDS:
            word_values = (
                values[commonest_keys[word]] for word in key[0].split() if word in commonest_keys
            )
            list_value = max(word_values, default=labels[key]) + PHRASE_PENALTY
            shift = (list_value - labels[key]) / 2
            values[key] += min(max(shift, -MAX_PHRASE_SHIFT), MAX_PHRASE_SHIFT)
    return values


def _combine_values(label: float, predicted_value: float, listed_value: float | None) -> float:
    """Return the mean of `label` and the lists' value, kept near `label` and `listed_value`."""
    if listed_value is None:
        return (label + predicted_value) / 2
    list_value = predicted_value + LISTED_VALUE_WEIGHT * (listed_value - predicted_value)
    return min((label + list_value) / 2, max(label, listed_value) + MAX_PREDICTION_EXCESS)


def _get_key(row: SenseRow) -> EntryKey:
    return make_lookup_key(row.headword), row.pos


def _set_level(row: SenseRow, first_sense: SenseRow, first_value: float) -> SenseRow:
    """Move the level of `row` from its label as far as its entry's `first_sense` has moved."""
    value = float(row.labelled_level) + first_value - float(first_sense.labelled_level)
    return row._replace(level=f"{min(max(value, MIN_VALUE), MAX_VALUE):.1f}")
