"""Loads and saves the pretrained models. README.md here gives their sources and licence."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from scoring.engine.core.features import build_feature_matrix
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import Example, TrainedModel, get_targets

MODELS_DIRECTORY = Path(__file__).parent


@cache
def load_pretrained_model(language_code: str, parser: str) -> TrainedModel:
    """Return the pretrained model for `parser`.

    Any parser other than the language's default gets the parser-independent model.
    """
    language = load_language(language_code)
    name = parser if parser == language.default_parser else None
    stored = json.loads(_get_json_path(language_code, name).read_text())
    return TrainedModel.from_json(stored, language.catalogue.keys())


def save_pretrained_model(language_code: str, trained_model: TrainedModel) -> Path:
    """Overwrite the shipped model for `trained_model`'s parser, and return the file's path."""
    return _write_json(
        _get_json_path(language_code, trained_model.model.parser), trained_model.to_json()
    )


def get_typical_value(language_code: str, key: str, difficulty: float) -> float | None:
    """Return the median of the feature `key` at `difficulty`, or None if it is not stored.

    The value is interpolated between the medians of the pretraining data at each level.
    """
    if not (points := _load_typical_values(language_code).get(key)):
        return None
    levels, values = np.array(points).T
    return float(np.interp(difficulty, levels, values))


def save_typical_values(
    language_code: str, examples: Sequence[Example], keys: Sequence[str]
) -> Path:
    """Store the median of each feature in `keys` at each integer level, and return the path."""
    levels = np.floor(get_targets(examples) + 0.5)
    columns = build_feature_matrix((example.features for example in examples), keys).T
    stored = {
        key: [
            [level, round(np.nanmedian(column[levels == level]), 4)] for level in np.unique(levels)
        ]
        for key, column in zip(keys, columns, strict=True)
    }
    return _write_json(_get_json_path(language_code, "typical"), stored)


@cache
def _load_typical_values(language_code: str) -> dict[str, list[list[float]]]:
    path = _get_json_path(language_code, "typical")
    return json.loads(path.read_text()) if path.exists() else {}


def _write_json(path: Path, stored: object) -> Path:
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n")
    return path


def _get_json_path(language_code: str, name: str | None) -> Path:
    return (
        MODELS_DIRECTORY
        / f"{load_language(language_code).name.lower()}-{name or 'any-parser'}.json"
    )
