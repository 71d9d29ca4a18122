"""Feature definitions, and the arithmetic that feature modules share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import ceil, isnan, nan, sqrt
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

FloatArray = NDArray[np.float64]
FeatureValues = dict[str, float]


class ModelInput(Protocol):
    """The data of one text that a model uses for prediction."""

    @property
    def features(self) -> FeatureValues: ...

    @property
    def embedding(self) -> bytes | memoryview: ...  # empty if there is none


class FeatureFamily(StrEnum):
    READABILITY = "readability"
    VOCABULARY = "vocabulary"
    SYNTAX = "syntax"


@dataclass(frozen=True)
class Feature:
    """The metadata of one numeric feature of a text."""

    # Stored models refer to features by key, so a new meaning needs a new key.
    key: str
    name: str
    family: FeatureFamily
    in_paper: bool = True  # used in its language's readability paper
    depends_on_length: bool = False  # changes with the text's length
    depends_on_parser: bool = False  # differs between parsers
    depends_on_frequency_list: bool = False
    is_slow: bool = False  # needs phrase trees, named entities or the frequency list


def compute_ratio(numerator: float, denominator: float) -> float:
    """Return `numerator / denominator`, or NaN if `denominator` is zero."""
    return numerator / denominator if denominator else nan


def compute_mean(values: ArrayLike) -> float:
    array = np.asarray(values)
    return compute_ratio(float(array.sum()), array.size)


def compute_level_load(values: Iterable[float], word_count: int) -> float:
    """Return sqrt(sum of the excess of the CEFR `values` over A2 / `word_count`)."""
    return sqrt(compute_ratio(sum(max(0, value - 2) for value in values), word_count))


def compute_percentiles(values: FloatArray, percents: Iterable[int]) -> dict[int, float]:
    """Return the nearest-rank percentile of `values` for each of `percents`."""
    sorted_values = np.sort(values)
    return {
        percent: float(sorted_values[ceil(len(sorted_values) * (percent / 100)) - 1])
        for percent in percents
    }


def round_defined_values(values: FeatureValues) -> FeatureValues:
    """Drop NaN values and round the rest to six significant figures, the stored precision."""
    return {key: float(f"{value:.6g}") for key, value in values.items() if not isnan(value)}


def build_feature_matrix(rows: Iterable[Mapping[str, float]], keys: Sequence[str]) -> FloatArray:
    """Return a matrix of `rows` with a column per key in `keys`. Missing values are NaN."""
    cells = [[row.get(key, nan) for key in keys] for row in rows]
    return np.array(cells, dtype=np.float64).reshape(len(cells), len(keys))
