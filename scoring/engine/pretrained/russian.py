"""Fits the Russian pretrained model, whose difficulty is the school grade.

Its training data is the per-textbook averages published in the Russian readability paper.
"""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np

from scoring.engine.core.features import build_feature_matrix
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import Example, TrainedModel, get_targets
from scoring.engine.ml.model import Model
from scoring.engine.pretrained import save_pretrained_model

CSV_COLUMN_BY_FEATURE_KEY = {"ru_asl": "words_per_sentence", "ru_asw": "syllables_per_word"}
# Whole books are within one grade of the fit, but single texts deviate far more. This margin covers
# 80% of Plain Russian's school texts; benchmarks/russian.py recomputes it.
MARGIN_GRADES = 3.9


def build_russian_pretrained_models(data_directory: Path) -> list[Path]:
    """Fit on the textbook averages, save a model per parser, and return the paths."""
    books, _ = read_textbooks(data_directory)
    model = fit_textbook_model(books)
    parsers = (load_language("ru").default_parser, None)
    return [
        save_pretrained_model("ru", TrainedModel(replace(model, parser=parser), {}))
        for parser in parsers
    ]


def read_textbooks(data_directory: Path) -> tuple[list[Example], list[str]]:
    """Return an example and a collection name per book in the Russian paper's Table 1."""
    with (data_directory / "russian" / "textbook-averages.csv").open(
        encoding="utf-8", newline=""
    ) as file:
        rows = list(csv.DictReader(file))
    books = [
        Example(
            str(index),
            {key: float(row[column]) for key, column in CSV_COLUMN_BY_FEATURE_KEY.items()},
            float(row["grade"]),
        )
        for index, row in enumerate(rows)
    ]
    return books, [row["collection"] for row in rows]


def fit_textbook_model(books: list[Example]) -> Model:
    """Fit least squares on `books`. Model clips z-scores, which bounds the predicted grade."""
    inputs = build_feature_matrix(
        (book.features for book in books), list(CSV_COLUMN_BY_FEATURE_KEY)
    )
    grades = get_targets(books)
    means, standard_deviations = inputs.mean(axis=0), inputs.std(axis=0)
    weights = np.linalg.lstsq((inputs - means) / standard_deviations, grades - grades.mean())[0]
    return Model(
        None,
        tuple(CSV_COLUMN_BY_FEATURE_KEY),
        means,
        standard_deviations,
        weights,
        float(grades.mean()),
        MARGIN_GRADES,
    )
