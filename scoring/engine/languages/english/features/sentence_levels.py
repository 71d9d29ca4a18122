"""Predicts each sentence's CEFR level with a linear model fitted to teachers' ratings."""

import json
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import numpy as np

from scoring.engine.core.document import Document, memoize_on_instance
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    FloatArray,
    compute_mean,
    compute_percentiles,
)
from scoring.engine.languages.english.features.token_table import get_token_table
from scoring.engine.languages.english.vocabulary.items import get_token_values

# Fitted by `levelshelf build_starter`. The pretrained models' README gives its source and licence.
WEIGHTS_PATH = Path(__file__).with_name("sentence-weights.json")
PERCENTILES = (25, 75, 90)
# Zipf frequencies are clipped to this range. A word at the maximum adds no difficulty, and a word
# at the minimum is treated as unknown.
MIN_ZIPF = 2.0
MAX_ZIPF = 5.5

_make_feature = partial(Feature, family=FeatureFamily.READABILITY, in_paper=False)

FEATURES = (
    _make_feature("lexicon_sentence_level", "CEFR level of the sentence around the average word"),
    *(
        _make_feature(
            f"lexicon_sentence_level_{percentile}", f"Level that {percentile}% of sentences keep to"
        )
        for percentile in PERCENTILES
    ),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the word-weighted mean and the percentiles of the sentence levels in `document`."""
    if not document.sentences:
        return {}
    levels = compute_sentence_difficulties(document)
    word_counts = [len(sentence.words) for sentence in document.sentences]
    return {
        "lexicon_sentence_level": compute_mean(levels.repeat(word_counts)),
        **{
            f"lexicon_sentence_level_{percentile}": level
            for percentile, level in compute_percentiles(levels, PERCENTILES).items()
        },
    }


@memoize_on_instance
def compute_sentence_difficulties(document: Document) -> FloatArray:
    """Return the predicted level of each sentence in `document`."""
    return np.asarray(_load_weights() @ build_sentence_inputs(document))


def build_sentence_inputs(document: Document) -> FloatArray:
    """Return the model's input matrix, with one column per sentence of `document`.

    For a sentence of n words, the rows are 1, log(n) and sqrt(n), then sqrt(s) for each sum s of a
    token feature over the sentence, then s / n for each such sum.
    """
    word_counts = np.array([len(sentence.words) for sentence in document.sentences])
    start_indices = [0, *accumulate(len(sentence.tokens) for sentence in document.sentences[:-1])]
    feature_sums = np.add.reduceat(_compute_token_features(document), start_indices, axis=1)
    length_inputs = [np.ones(len(word_counts)), np.log(word_counts), np.sqrt(word_counts)]
    return np.concatenate([length_inputs, np.sqrt(feature_sums), feature_sums / word_counts])


def _compute_token_features(document: Document) -> FloatArray:
    """Return a matrix with one row per token feature and one column per token of `document`."""
    table = get_token_table(document)
    is_content, pos = table["is_content"], table["pos"]
    rarity = (MAX_ZIPF - table["zipf"].clip(MIN_ZIPF, MAX_ZIPF)) * table["is_word"]
    level = (get_token_values(document) - 1) * is_content
    return np.array(
        [
            level,
            level * (pos != b"NOUN"),
            rarity**2 * is_content,
            rarity * (pos == b"PROPN"),
            (table["letter_count"] - 5).clip(0, 10) * is_content,
            is_content,
            pos == b"VERB",
            pos == b"NUM",
        ]
    )


@cache
def _load_weights() -> FloatArray:
    return np.array(json.loads(WEIGHTS_PATH.read_text()))


def save_weights(weights: FloatArray) -> Path:
    """Write `weights` to `WEIGHTS_PATH`, clear the cached weights and return the path."""
    WEIGHTS_PATH.write_text(json.dumps(weights.round(6).tolist()) + "\n")
    _load_weights.cache_clear()
    return WEIGHTS_PATH
