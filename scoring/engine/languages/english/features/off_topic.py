"""Features for vocabulary difficulty, weighted towards words unrelated to the text's topic.

Topic words occur at every level: both an easy and a hard text about volcanoes contain "lava". The
remaining vocabulary distinguishes the two, so a word's weight increases as its similarity to the
text's other words decreases.
"""

from collections import Counter
from functools import lru_cache, partial
from itertools import compress, starmap
from math import nan
from typing import NamedTuple

import numpy as np

from scoring.engine.core.document import Document
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    FloatArray,
    compute_ratio,
)
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.encoder import Encoder, Vectors
from scoring.engine.languages.english.features.token_table import get_token_table
from scoring.engine.languages.english.vocabulary.items import get_token_values
from scoring.engine.languages.english.word_frequency import (
    WORD_CACHE_SIZE,
    get_zipf_frequency,
)

# Each word is compared with at most this many of the text's most frequent words, so the cost is
# linear in the vocabulary size.
MAX_COMPARED_WORD_COUNT = 1000
POS_BY_WORD_CLASS = {
    "words": ("NOUN", "VERB", "ADJ", "ADV"),
    "nouns": ("NOUN",),
    "verbs": ("VERB",),
    "modifiers": ("ADJ", "ADV"),
}
ZIPF_THRESHOLDS = (3.5, 4, 4.5, 5)
FEATURE_NAME_TEMPLATES = {
    "lexicon_level": "Average CEFR level of off-topic {}",
    "zipf": "Average frequency of off-topic {}",
    **{
        f"lexicon_above_{name}": f"Share of off-topic {{}} above {name}"
        for name in MIN_VALUE_ABOVE_LEVEL
    },
    **{
        f"below_{threshold}": f"Share of off-topic {{}} rarer than Zipf {threshold}"
        for threshold in ZIPF_THRESHOLDS
    },
}
FEATURE_KEYS = [
    f"off_topic_{word_class}_{statistic}"
    for word_class in POS_BY_WORD_CLASS
    for statistic in FEATURE_NAME_TEMPLATES
]
FEATURE_NAMES = [
    template.format(word_class)
    for word_class in POS_BY_WORD_CLASS
    for template in FEATURE_NAME_TEMPLATES.values()
]

_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, in_paper=False)

FEATURES = (
    *(_make_feature(key, name) for key, name in zip(FEATURE_KEYS, FEATURE_NAMES, strict=True)),
    _make_feature("topic_focus", "Likeness of the content words’ meanings"),
)


class OffTopicResult(NamedTuple):
    features: FeatureValues
    vector: Vectors  # the weighted mean of the content words' vectors


def compute_features(document: Document, encoder: Encoder) -> OffTopicResult:
    """Return the values of `FEATURES` for `document`, and its mean off-topic word vector.

    No features are returned if `document` has fewer than two content words.
    """
    content_tokens = compress(
        zip(document.tokens, get_token_values(document).tolist(), strict=True),
        get_token_table(document)["is_content"].tolist(),
    )
    words = [(token.lemma.lower(), token.pos, level) for token, level in content_tokens]
    count_by_word = dict(Counter(words).most_common())
    vectors = encoder.embed_words([lemma for lemma, _, _ in count_by_word])
    counts = np.array(list(count_by_word.values()), np.float32)
    if counts.sum() < 2:
        return OffTopicResult({}, vectors.sum(axis=0))

    similarities = _compute_topic_similarities(vectors, counts)
    weights = counts * _compute_off_topic_ranks(similarities, counts) ** 2
    packed_rows = b"".join(starmap(_pack_word_row, count_by_word))
    word_rows = np.frombuffer(packed_rows).reshape(len(count_by_word), -1)
    class_membership = word_rows[:, : len(POS_BY_WORD_CLASS)].T
    word_statistics = word_rows[:, len(POS_BY_WORD_CLASS) :]
    # means[class, statistic] = sum(weight * statistic) / sum(weight), over the words in the class.
    weighted_sums = (class_membership * weights) @ word_statistics
    class_weights = class_membership @ weights
    means = weighted_sums / np.where(class_weights, class_weights, nan)[:, None]
    features = dict(zip(FEATURE_KEYS, means.ravel().tolist(), strict=True))
    mean_similarity = compute_ratio(float(similarities @ counts), float(counts.sum()))
    features["topic_focus"] = float(np.log(mean_similarity + 1e-3))
    return OffTopicResult(features, (weights @ vectors / weights.sum()).astype(np.float32))


def _compute_topic_similarities(vectors: Vectors, counts: Vectors) -> Vectors:
    """Return each word's mean squared cosine similarity to the text's other words.

    `vectors` and `counts` have one row per distinct word, most frequent first. Negative cosines are
    clipped to 0.
    """
    squared_cosines = (vectors @ vectors[:MAX_COMPARED_WORD_COUNT].T).clip(min=0) ** 2
    compared_counts = counts[:MAX_COMPARED_WORD_COUNT]
    # Subtract each compared word's similarity to itself, which is 1.
    is_compared = np.arange(len(counts)) < MAX_COMPARED_WORD_COUNT
    similarities: Vectors = (squared_cosines @ compared_counts - is_compared) / (
        compared_counts.sum() - is_compared
    )
    return similarities


def _compute_off_topic_ranks(similarities: Vectors, counts: Vectors) -> FloatArray:
    """Return, for each word, the fraction of word occurrences with a higher topic similarity.

    Half of the word's own occurrences are included (the mid-rank).
    """
    order = np.argsort(-similarities, kind="stable")
    ranks = np.empty(len(counts))
    ranks[order] = (counts[order].cumsum() - counts[order] / 2) / counts.sum()
    return ranks


@lru_cache(WORD_CACHE_SIZE)
def _pack_word_row(lemma: str, pos: str, level: float) -> bytes:
    """Return a packed float64 row: one flag per word class, then the word's statistics.

    The statistics are in the order of `FEATURE_NAME_TEMPLATES`.
    """
    frequency = get_zipf_frequency(lemma)
    class_flags = [pos in class_pos_tags for class_pos_tags in POS_BY_WORD_CLASS.values()]
    above_level_flags = [level >= threshold for threshold in MIN_VALUE_ABOVE_LEVEL.values()]
    below_zipf_flags = [frequency < threshold for threshold in ZIPF_THRESHOLDS]
    return np.array(
        [*class_flags, level, frequency, *above_level_flags, *below_zipf_flags]
    ).tobytes()
