"""The catalogue of English features by key, and the functions that compute them.

The keys are stored names. In a key, "share" means a proportion from 0 to 1.
"""

from scoring.engine.core.document import Document
from scoring.engine.core.features import FeatureValues, round_defined_values
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.languages.english.features import (
    cohesion,
    coverage,
    grammar_points,
    off_topic,
    phrases,
    readability,
    sentence_levels,
    structure,
    syntax,
    vocabulary,
    word_levels,
)

# Increment when a change alters any feature's value, so that stored analyses are recomputed.
FEATURE_VERSION = 6

CATALOGUE = {
    feature.key: feature
    for module in (
        readability,
        vocabulary,
        word_levels,
        coverage,
        syntax,
        cohesion,
        off_topic,
        structure,
        grammar_points,
        phrases,
        sentence_levels,
    )
    for feature in module.FEATURES
}


def compute_features(document: Document, ranks: WordRanks) -> FeatureValues:
    """Return every feature of `document` that does not require the encoder."""
    trees = [sentence.tree for sentence in document.sentences]
    slow_values = vocabulary.compute_features(document, ranks) | syntax.compute_tree_features(trees)
    return compute_fast_features(document) | round_defined_values(slow_values)


def compute_fast_features(document: Document) -> FeatureValues:
    """Return the features of `document` that are not `is_slow` and do not require the encoder.

    This does not access `Sentence.tree`, so a parser that builds trees lazily never builds them.
    """
    values = {
        **readability.compute_features(document),
        **word_levels.compute_features(document),
        **coverage.compute_features(document),
        **syntax.compute_features(document),
        **cohesion.compute_features(document),
        **structure.compute_features(document),
        **grammar_points.compute_features(document),
        **phrases.compute_features(document),
        **sentence_levels.compute_features(document),
    }
    return round_defined_values(values)
