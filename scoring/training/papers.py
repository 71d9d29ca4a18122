"""The language-specific parts of the study: model names, and a language's additional study.

The study replicates the English readability paper's model comparison. Russian adds a replication
of the Russian readability paper. See docs/reference/training.md.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from annotation.ingestion.table_types import Row
from annotation.partitions import SupportedLanguage
from scoring.engine.languages import load_language
from scoring.engine.ml.dataset import Example
from scoring.engine.study.feature_sets import MODEL_NAMES


def get_model_names(language: SupportedLanguage) -> dict[str, str]:
    """Return the display name of each study model, using the formula name of `language`."""
    formula_name = load_language(language.code).formula_name
    return {key: name.format(formula=formula_name) for key, name in MODEL_NAMES.items()}


def run_language_study(
    language: SupportedLanguage, examples: Sequence[Example], collections: Sequence[str]
) -> dict[str, Any] | None:
    """Run the additional study of `language`, or return None if the language defines none.

    It supplements the models in `MODEL_NAMES`. `collections` names the collection of each example.
    """
    run_study = load_language(language.code).run_study
    return dict(run_study(examples, collections)) if run_study else None


def build_language_study_tables(study: Mapping[str, Any]) -> dict[str, list[Row]]:
    """Return the tables of `study` with headers: "correlations", "clusters", "trial-1" and on."""
    tables: dict[str, list[Row]] = {}
    # In the stored keys, "cut" is the correlation threshold.
    threshold = study["cut"]
    tables["correlations"] = [
        ("feature", "correlation", f"beyond {threshold}"),
        *(
            (row["name"], row["correlation"], "yes" if row["passes_cut"] else "no")
            for row in study["correlations"]
        ),
    ]
    selection_note = (
        f"the strongest, as too few are beyond {threshold}" if study["cut_was_relaxed"] else "kept"
    )
    tables["clusters"] = [
        ("cluster", f"syntactic features ({selection_note})"),
        *enumerate(("; ".join(cluster) for cluster in study["clusters"]), 1),
    ]
    for trial_index, trial in enumerate(study["trials"]):
        rows: list[Row] = [(trial, "mse", "r2")]
        for model in study["models"]:
            metrics = model["results"][trial_index]
            rows.append((model["name"], metrics["mse"], metrics["r2"]))
        tables[f"trial-{trial_index + 1}"] = rows
    return tables
