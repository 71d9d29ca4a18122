"""Content word frequency features, and lexical diversity (stored as "ru_variety").

They are not in the Russian readability paper.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from scoring.engine.core.document import Document
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.languages.russian.word_frequency import (
    LEVEL_ZIPF_THRESHOLDS,
    get_form_zipf,
    get_lemma_zipf,
    is_content_word,
)

ZIPF_THRESHOLD_BY_LEVEL = dict(
    zip(("A1", "A2", "B1", "B2", "C1"), LEVEL_ZIPF_THRESHOLDS, strict=True)
)
PERCENTILES = (10, 25, 50, 75)
FORM_ZIPF_THRESHOLDS = (2, 3, 4)
POS_NAMES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
# One less than the minimum word count of a text that can be scored.
WINDOW_SIZE = 24

_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, in_paper=False)

FEATURES = (
    *(
        _make_feature(f"ru_above_{level}", f"Share of content words above {level}")
        for level in ZIPF_THRESHOLD_BY_LEVEL
    ),
    *(
        _make_feature(f"ru_zipf_{percent}", f"Frequency of the rarest {percent}% of lemmas")
        for percent in PERCENTILES
    ),
    *(
        _make_feature(f"ru_{name}_zipf", f"Average frequency of {name}s")
        for name in POS_NAMES.values()
    ),
    _make_feature("ru_form_zipf", "Average frequency of word forms"),
    *(
        _make_feature(f"ru_forms_under_{threshold}", f"Share of word forms under Zipf {threshold}")
        for threshold in FORM_ZIPF_THRESHOLDS
    ),
    _make_feature("ru_variety", f"Share of words that are not among the {WINDOW_SIZE} before"),
)


def compute_features(document: Document) -> FeatureValues:
    values = {
        "ru_variety": _compute_lexical_diversity(
            [token.lemma for token in document.tokens if token.pos != "PUNCT"]
        )
    }
    if content_tokens := [token for token in document.tokens if is_content_word(token)]:
        lemma_zipfs = np.array([get_lemma_zipf(token.lemma) for token in content_tokens])
        form_zipfs = np.array([get_form_zipf(token.text) for token in content_tokens])
        percentiles = np.percentile(lemma_zipfs, PERCENTILES, method="inverted_cdf")
        values |= {
            f"ru_above_{level}": (lemma_zipfs < threshold).mean()
            for level, threshold in ZIPF_THRESHOLD_BY_LEVEL.items()
        }
        values |= {
            f"ru_zipf_{percent}": zipf
            for percent, zipf in zip(PERCENTILES, percentiles, strict=True)
        }
        values |= {
            f"ru_forms_under_{threshold}": (form_zipfs < threshold).mean()
            for threshold in FORM_ZIPF_THRESHOLDS
        }
        values["ru_form_zipf"] = form_zipfs.mean()
        for pos, name in POS_NAMES.items():
            pos_zipfs = lemma_zipfs[[token.pos == pos for token in content_tokens]]
            values[f"ru_{name}_zipf"] = compute_ratio(pos_zipfs.sum(), len(pos_zipfs))
    return values


def _compute_lexical_diversity(lemmas: Sequence[str]) -> float:
    """Return the proportion of `lemmas` that are not among the preceding WINDOW_SIZE.

    The window wraps around to the end of the text, so that the first lemmas have a full window.
    """
    wrapped_lemmas = [*lemmas[-WINDOW_SIZE:], *lemmas]
    new_lemma_count = sum(
        wrapped_lemmas[index] not in wrapped_lemmas[index - WINDOW_SIZE : index]
        for index in range(WINDOW_SIZE, len(wrapped_lemmas))
    )
    return compute_ratio(new_lemma_count, len(wrapped_lemmas[WINDOW_SIZE:]))
