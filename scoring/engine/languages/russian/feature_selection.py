"""The Russian readability paper's feature selection: by correlation with grade, then clustering."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from scoring.engine.core.features import FloatArray
from scoring.engine.languages.russian.features import lexical, syntax
from scoring.engine.ml.dataset import Example, build_example_matrix, get_targets

CORRELATION_THRESHOLD = 0.8
CLUSTER_COUNT = 3
# The number of features to select if too few pass the threshold. That is common, because single
# texts vary more than the paper's whole books.
FALLBACK_FEATURE_COUNT = 6

LENGTH_KEYS = ["ru_asl", "ru_asw"]
LEXICAL_KEYS = [*LENGTH_KEYS, "ru_frequency", "ru_adjectives"]
SYNTACTIC_KEYS = [feature.key for feature in syntax.FEATURES]
CANDIDATE_KEYS = [*(feature.key for feature in lexical.FEATURES), *SYNTACTIC_KEYS]

MODEL_NAMES = {
    "lengths": "Sentence and word length",
    "lexical": "Lexical: the two lengths, word frequency and adjectives",
    "syntactic": "Syntactic: all that are kept",
    "syntactic_strongest": "Syntactic: the three strongest",
    "syntactic_clusters": "Syntactic: the strongest of each cluster",
    "lengths_and_syntactic": "Combined: the two lengths and the strongest of each cluster",
    "combined": "Combined: lexical and the strongest of each cluster",
}


class FeatureSelection:
    """The correlations and the selected syntactic features for a set of examples.

    A feature that is constant across the examples is excluded.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        matrix = np.ma.masked_invalid(build_example_matrix(examples, CANDIDATE_KEYS))
        imputed_matrix = np.where(matrix.mask, matrix.mean(axis=0).filled(0), matrix.data)
        self._columns = {
            key: column
            for key, column in zip(CANDIDATE_KEYS, imputed_matrix.T, strict=True)
            if _has_variance(column)
        }
        targets = get_targets(examples)
        correlations = {
            key: float(np.corrcoef(column, targets)[0, 1]) if _has_variance(targets) else 0.0
            for key, column in self._columns.items()
        }
        self.correlations = dict(sorted(correlations.items(), key=lambda pair: -abs(pair[1])))

        ranked_keys = [key for key in self.correlations if key in SYNTACTIC_KEYS]
        passing_keys = [
            key for key in ranked_keys if abs(correlations[key]) > CORRELATION_THRESHOLD
        ]
        self.selected_keys = (
            passing_keys
            if len(passing_keys) >= CLUSTER_COUNT
            else ranked_keys[:FALLBACK_FEATURE_COUNT]
        )
        self.is_threshold_relaxed = self.selected_keys != passing_keys

    def cluster_features(self) -> list[list[str]]:
        """Cluster `selected_keys` by mutual correlation, with the strongest keys first."""
        if len(self.selected_keys) <= CLUSTER_COUNT:
            return [[key] for key in self.selected_keys]
        similarity = abs(np.corrcoef([self._columns[key] for key in self.selected_keys]))
        distances = 1 - similarity[np.triu_indices(len(self.selected_keys), 1)]
        labels = fcluster(linkage(distances, "average"), CLUSTER_COUNT, "maxclust")
        clusters: dict[int, list[str]] = {}
        for key, label in zip(self.selected_keys, labels, strict=True):
            clusters.setdefault(label, []).append(key)
        return list(clusters.values())

    def build_feature_sets(self) -> dict[str, list[str]]:
        """Return each model's feature keys, or [] if its distinguishing features are excluded."""
        length_keys = [key for key in LENGTH_KEYS if key in self._columns]
        lexical_keys = [key for key in LEXICAL_KEYS if key in self._columns]
        representative_keys = [cluster[0] for cluster in self.cluster_features()]
        return {
            "lengths": length_keys,
            "lexical": lexical_keys if lexical_keys != length_keys else [],
            "syntactic": self.selected_keys,
            "syntactic_strongest": self.selected_keys[:CLUSTER_COUNT],
            "syntactic_clusters": representative_keys,
            "lengths_and_syntactic": length_keys + representative_keys
            if representative_keys
            else [],
            "combined": lexical_keys + representative_keys if representative_keys else [],
        }


def _has_variance(values: FloatArray) -> bool:
    return not np.allclose(values, values[0])
