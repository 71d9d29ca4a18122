"""Features for the per-word rate of each grammar pattern, and for their levels."""

from collections import Counter
from functools import partial

from scoring.engine.core.document import Document
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    compute_level_load,
    compute_ratio,
)
from scoring.engine.languages.english.grammar import GRAMMAR_PATTERNS, find_patterns

_make_feature = partial(Feature, family=FeatureFamily.SYNTAX, in_paper=False)

FEATURES = (
    *(
        _make_feature(f"pattern_{pattern.key}", f"{pattern.name}, per word")
        for pattern in GRAMMAR_PATTERNS
    ),
    _make_feature("grammar_load", "Density of grammar points, weighted by level"),
)
VALUE_BY_KEY = {pattern.key: pattern.value or 0 for pattern in GRAMMAR_PATTERNS}


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`."""
    word_count = len(document.words)
    keys = [match.key for sentence in document.sentences for match in find_patterns(sentence)]
    counts = Counter(keys)
    return {
        **{f"pattern_{key}": compute_ratio(counts[key], word_count) for key in VALUE_BY_KEY},
        "grammar_load": compute_level_load(map(VALUE_BY_KEY.__getitem__, keys), word_count),
    }
