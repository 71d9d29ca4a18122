"""Features for how much of a text a learner at each level can read.

Unlike `word_levels`, these count every running word, and a name or a number as known.
"""

from functools import partial

import numpy as np

from scoring.engine.core.document import Document
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    compute_percentiles,
)
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.languages.english.vocabulary.items import EASIEST_VALUE, find_vocabulary

COVERAGE_PERCENTS = (80, 90, 95, 98)

_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, in_paper=False)

FEATURES = (
    *(
        _make_feature(f"coverage_{percent}", f"Level needed to know {percent}% of the words")
        for percent in COVERAGE_PERCENTS
    ),
    *(
        _make_feature(f"unknown_at_{name}", f"Square root of the share of words above {name}")
        for name in MIN_VALUE_ABOVE_LEVEL
    ),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`."""
    item_values = [item.value for items in find_vocabulary(document) for item in items]
    known_count = max(0, len(document.words) - len(item_values))
    values = np.array(item_values + [EASIEST_VALUE] * known_count)
    if not values.size:
        return {}
    return {
        **{
            f"coverage_{percent}": value
            for percent, value in compute_percentiles(values, COVERAGE_PERCENTS).items()
        },
        **{
            f"unknown_at_{name}": float(np.sqrt((values >= min_value).mean()))
            for name, min_value in MIN_VALUE_ABOVE_LEVEL.items()
        },
    }
