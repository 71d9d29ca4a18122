"""The catalogue of Russian features, and the function that computes them all."""

from scoring.engine.core.document import Document
from scoring.engine.core.features import FeatureValues, round_defined_values
from scoring.engine.languages.russian.features import (
    lexical,
    proportions,
    surface,
    syntax,
    word_levels,
)

# Increment this when any feature's value changes, so that stored analyses are recomputed.
FEATURE_VERSION = 3

CATALOGUE = {
    feature.key: feature
    for module in (lexical, syntax, surface, word_levels, proportions)
    for feature in module.FEATURES
}


def compute_features(document: Document) -> FeatureValues:
    """Return every defined feature of `document`. `in_paper` features skip outlier sentences."""
    filtered_document = lexical.remove_outlier_sentences(document)
    values = {
        **lexical.compute_features(filtered_document),
        **syntax.compute_features(filtered_document),
        **surface.compute_features(document),
        **word_levels.compute_features(document),
        **proportions.compute_features(document),
    }
    return round_defined_values(values)
