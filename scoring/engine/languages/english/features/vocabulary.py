"""Vocabulary features: frequency bins, type-token ratio and named entities.

They come from the English readability paper (see docs/reference/training.md).
"""

from bisect import bisect_left
from collections import Counter
from functools import partial
from itertools import pairwise

from scoring.engine.core.document import Document
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.core.word_ranks import WordRanks
from scoring.engine.languages.english.word_frequency import is_vocabulary

# The maximum rank of each frequency bin. Two more bins hold higher ranks and unlisted words.
BIN_MAX_RANKS = (1_000, 2_000, 3_000, 5_000, 10_000, 20_000)
FREQUENCY_BINS = {
    **{
        f"rank_to_{end}": f"Share of words ranked {start + 1:,} to {end:,} by frequency"
        for start, end in pairwise((0, *BIN_MAX_RANKS))
    },
    "rank_beyond": f"Share of words rarer than the commonest {BIN_MAX_RANKS[-1]:,}",
    "rank_unknown": "Share of words not on the frequency list",
}
_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, is_slow=True)

FEATURES = (
    *(
        _make_feature(key, name, depends_on_frequency_list=True)
        for key, name in FREQUENCY_BINS.items()
    ),
    _make_feature("type_token_ratio", "Different words per word", depends_on_length=True),
    _make_feature(
        "entity_share", "Share of words in names, dates and amounts", depends_on_parser=True
    ),
)


def compute_features(document: Document, ranks: WordRanks) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`, using the frequency list `ranks`."""
    form_counts = Counter(
        (token.text, token.lemma) for token in document.tokens if is_vocabulary(token)
    )
    bin_counts = [0] * len(FREQUENCY_BINS)
    for (text, lemma), count in form_counts.items():
        rank = ranks.get_rank(text, lemma)
        bin_counts[-1 if rank is None else bisect_left(BIN_MAX_RANKS, rank)] += count

    words = document.words
    return {
        **{
            key: compute_ratio(count, sum(bin_counts))
            for key, count in zip(FREQUENCY_BINS, bin_counts, strict=True)
        },
        "type_token_ratio": compute_ratio(len(set(document.lowercase_words)), len(words)),
        "entity_share": compute_ratio(
            sum(bool(word.tokens[0].entity) for word in words), len(words)
        ),
    }
