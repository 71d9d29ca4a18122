"""Features for lexical cohesion (repetition, sentence overlap) and lexical density."""

from functools import partial
from itertools import chain, pairwise
from math import sqrt

import numpy as np

from scoring.engine.core.document import Document
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    compute_mean,
    compute_ratio,
)
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.languages.english.features.token_table import get_token_table
from scoring.engine.languages.english.vocabulary.items import get_token_values

REPETITION_DISTANCES = (10, 50)

_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, in_paper=False)

FEATURES = (
    *(
        _make_feature(f"repetition_{distance}", f"Repetition within {distance} content words")
        for distance in REPETITION_DISTANCES
    ),
    _make_feature("sentence_overlap", "Share of content words that the sentence before also has"),
    _make_feature("content_share", "Share of content words"),
    _make_feature("abstract_share", "Share of content words with an abstract noun’s ending"),
    _make_feature("function_zipf", "Average frequency of function words"),
    _make_feature("lexicon_function_above_A1", "Share of function words above A1"),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`."""
    table = get_token_table(document)
    deduplicated_table = get_token_table(document.deduplicated)
    is_content = iter(deduplicated_table["is_content"].tolist())
    lemmas_by_sentence = [
        [token.lemma for token in sentence.tokens if next(is_content)]
        for sentence in document.deduplicated.sentences
    ]
    overlaps = [
        len(previous & current) / len(current)
        for previous, current in pairwise(map(set, lemmas_by_sentence))
        if current
    ]
    return {
        **_compute_repetition_features(list(chain.from_iterable(lemmas_by_sentence))),
        "sentence_overlap": compute_mean(overlaps),
        "content_share": compute_ratio(int(table["is_content"].sum()), len(document.words)),
        "abstract_share": compute_mean(
            deduplicated_table["is_abstract"][deduplicated_table["is_content"]]
        ),
        "function_zipf": compute_mean(table["form_zipf"][table["is_function"]]),
        "lexicon_function_above_A1": compute_mean(
            get_token_values(document)[table["is_function"]] >= MIN_VALUE_ABOVE_LEVEL["A1"]
        ),
    }


def _compute_repetition_features(lemmas: list[str]) -> FeatureValues:
    """Return the `repetition_*` feature for each distance in `REPETITION_DISTANCES`.

    The value is sqrt(equal pairs / all pairs), over the pairs of `lemmas` that are at most that
    distance apart.
    """
    lemma_count = len(lemmas)
    id_by_lemma = dict(zip(lemmas, range(lemma_count), strict=True))
    indices = np.arange(lemma_count)
    # key = lemma id * stride + index. The stride is large enough that two keys are within
    # `distance` of each other only if they have the same lemma.
    stride = lemma_count + max(REPETITION_DISTANCES)
    sorted_keys = np.sort(np.array([id_by_lemma[lemma] for lemma in lemmas]) * stride + indices)
    values = {}
    for distance in REPETITION_DISTANCES:
        equal_pair_counts = sorted_keys.searchsorted(sorted_keys + distance, "right") - indices - 1
        pair_counts = np.minimum(indices, distance)
        values[f"repetition_{distance}"] = sqrt(
            compute_ratio(int(equal_pair_counts.sum()), int(pair_counts.sum()))
        )
    return values
