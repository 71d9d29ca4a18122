"""Combines the open word lists into one CEFR value for any word.

CEFR-J and Octanove level about 9,000 entries. Gradient boosting learns those levels from the other
lists and from frequency, and so extends them to every word.
"""

import csv
from collections import defaultdict
from collections.abc import Sequence
from math import log, nan
from pathlib import Path
from statistics import fmean

from sklearn.ensemble import HistGradientBoostingRegressor

from scoring.engine.languages.english.lexicon.inflection import (
    POS_BY_TAG_PREFIX,
    SUFFIX_BY_TAG,
    list_inflected_forms,
)
from scoring.engine.languages.english.spelling import make_lookup_key
from scoring.engine.languages.english.word_frequency import get_zipf_frequency

LEVELLED_LIST_FILES = ("cefrj-vocabulary.csv", "octanove-c1c2.csv")
VALUE_BY_LEVEL_NAME = {"A1": 1, "A2": 2, "B1": 3, "B2": 4, "C1": 5, "C2": 6}
POS_BY_LIST_NAME = {
    "noun": "NOUN",
    "verb": "VERB",
    "adjective": "ADJ",
    "adverb": "ADV",
    "preposition": "ADP",
    "pronoun": "PRON",
    "determiner": "DET",
    "modal auxiliary": "AUX",
}
# The sign of each predictor's effect, in the order of `OpenLists._compute_predictors`.
MONOTONIC_CONSTRAINTS = (-1, -1, 1, 1, 1, 0, 0, 0, 0, 0)

type EntryKey = tuple[str, str]  # a lookup key and a part of speech


class OpenLists:
    """The lists in `directory`, which docs/reference/datasets.md describes."""

    def __init__(self, directory: Path) -> None:
        self.listed_values = _read_listed_values(directory)
        self._ngsl_ranks = {
            row["lemma"]: log(int(row["rank"])) for row in _read_csv(directory / "ngsl.csv")
        }
        self._family_bands = {
            word: int(row["band"])
            for row in reversed(_read_csv(directory / "bnc-coca-families.csv"))
            for word in (row["headword"], *row["members"].split())
        }
        self._complexities = {
            row["word"]: float(row["complexity"])
            for row in _read_csv(directory / "word-complexity.csv")
        }

    def predict_values(self, keys: Sequence[EntryKey]) -> list[float]:
        """Return the CEFR value that frequency and the unlevelled lists give each of `keys`."""
        listed_words = {
            key: value for key, value in self.listed_values.items() if " " not in key[0]
        }
        regressor = HistGradientBoostingRegressor(
            max_depth=4, monotonic_cst=MONOTONIC_CONSTRAINTS, early_stopping=False
        )
        regressor.fit(list(map(self._compute_predictors, listed_words)), [*listed_words.values()])
        return list(regressor.predict(list(map(self._compute_predictors, keys))))

    def _compute_predictors(self, key: EntryKey) -> list[float]:
        word, pos = key
        forms = {word}.union(
            *(
                list_inflected_forms(word, tag)
                for tag in SUFFIX_BY_TAG
                if POS_BY_TAG_PREFIX[tag[:2]] == pos and pos in ("NOUN", "VERB")
            )
        )
        # wordfreq has only the parts of a hyphenated word, which overstate its frequency.
        zipf_frequencies = [nan] if "-" in word else list(map(get_zipf_frequency, forms))
        complexities = [self._complexities[form] for form in forms if form in self._complexities]
        return [
            nan if "-" in word else get_zipf_frequency(word),
            max(zipf_frequencies),
            self._ngsl_ranks.get(word, log(2 * len(self._ngsl_ranks))),
            self._family_bands.get(word, nan),
            fmean(sorted(complexities)) if complexities else nan,
            len(word),
            *(pos == content_pos for content_pos in POS_BY_TAG_PREFIX.values()),
        ]


def _read_listed_values(directory: Path) -> dict[EntryKey, float]:
    """Return the lowest level that CEFR-J or Octanove gives each entry."""
    values = defaultdict(list)
    for file_name in LEVELLED_LIST_FILES:
        for row in _read_csv(directory / file_name):
            if pos := POS_BY_LIST_NAME.get(row["pos"]):
                for spelling in row["headword"].split("/"):
                    key = make_lookup_key(spelling.strip()), pos
                    values[key].append(VALUE_BY_LEVEL_NAME[row["CEFR"]])
    return {key: min(key_values) for key, key_values in values.items()}


def _read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
