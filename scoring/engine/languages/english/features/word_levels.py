"""Vocabulary features: CEFR levels, Zipf frequencies and moving-average type-token ratio (MATTR).

They are not in the English readability paper (see docs/reference/training.md).
"""

from functools import partial
from math import nan

import numpy as np

from scoring.engine.core.document import Document
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    compute_mean,
    compute_percentiles,
)
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.languages.english.features.token_table import get_token_table
from scoring.engine.languages.english.vocabulary.items import get_token_values

PERCENTILES = (10, 25, 50)
# Equal to the minimum word count for scoring, so every scored text has at least one window.
MATTR_WINDOW_SIZE = 25

_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, in_paper=False)

FEATURES = (
    _make_feature("lexicon_level", "Average CEFR level of content words"),
    *(
        _make_feature(f"lexicon_above_{name}", f"Share of content words above {name}")
        for name in MIN_VALUE_ABOVE_LEVEL
    ),
    _make_feature("mean_zipf", "Average frequency of content words"),
    *(
        _make_feature(
            f"zipf_{percentile}", f"Frequency of the rarest {percentile}% of content words"
        )
        for percentile in PERCENTILES
    ),
    # "moving_variety" is the stored key of MATTR.
    _make_feature("moving_variety", f"Different words in each run of {MATTR_WINDOW_SIZE}"),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`, with NaN where it is undefined."""
    values = dict.fromkeys((feature.key for feature in FEATURES), nan)
    values["moving_variety"] = _compute_mattr(document.lowercase_words)
    table = get_token_table(document)
    if (is_content := table["is_content"]).any():
        levels, zipf_frequencies = get_token_values(document)[is_content], table["zipf"][is_content]
        values["lexicon_level"] = compute_mean(levels)
        values["mean_zipf"] = compute_mean(zipf_frequencies)
        values |= {
            f"lexicon_above_{name}": compute_mean(levels >= min_value)
            for name, min_value in MIN_VALUE_ABOVE_LEVEL.items()
        }
        values |= {
            f"zipf_{percentile}": zipf
            for percentile, zipf in compute_percentiles(zipf_frequencies, PERCENTILES).items()
        }
    return values


def _compute_mattr(words: list[str]) -> float:
    """Return the moving-average type-token ratio (MATTR) of `words`.

    This is the mean type-token ratio over all windows of `MATTR_WINDOW_SIZE` words, so it is
    independent of text length. It is NaN if `words` is shorter than one window.
    """
    window_count = len(words) - MATTR_WINDOW_SIZE + 1
    if window_count < 1:
        return nan
    last_index_by_word: dict[str, int] = {}
    previous_indices = []
    for index, word in enumerate(words):
        previous_indices.append(last_index_by_word.get(word, -1))
        last_index_by_word[word] = index
    # A word adds one type to each window that contains it but not its previous occurrence: those
    # whose start is in (max(previous_index, index - window size), min(index, window_count - 1)].
    indices = np.arange(len(words))
    windows_per_word = np.minimum(indices, window_count - 1) - np.maximum(
        previous_indices, indices - MATTR_WINDOW_SIZE
    )
    return int(windows_per_word[windows_per_word > 0].sum()) / MATTR_WINDOW_SIZE / window_count
