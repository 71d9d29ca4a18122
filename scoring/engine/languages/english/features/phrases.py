"""Features for the rate of each kind of phrase in the lexicon, and for the phrases' levels."""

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
from scoring.engine.languages.english.grammar.syllabus import PHRASE_PATTERNS
from scoring.engine.languages.english.vocabulary.items import find_vocabulary

FIGURATIVE_KEYS = ("idiom", "phrasal-verb")

_make_feature = partial(Feature, family=FeatureFamily.VOCABULARY, in_paper=False)

FEATURES = (
    *(
        _make_feature(f"lexicon_{pattern.key}", f"{pattern.name}, per word")
        for pattern in PHRASE_PATTERNS
    ),
    _make_feature("phrase_load", "Density of phrases, weighted by level"),
    _make_feature("idiom_load", "Density of idioms and phrasal verbs, weighted by level"),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`."""
    word_count = len(document.words)
    phrases = [item for items in find_vocabulary(document) for item in items if item.pattern_key]
    counts = Counter(phrase.pattern_key for phrase in phrases)
    figurative_phrases = [phrase for phrase in phrases if phrase.pattern_key in FIGURATIVE_KEYS]
    return {
        **{
            f"lexicon_{pattern.key}": compute_ratio(counts[pattern.key], word_count)
            for pattern in PHRASE_PATTERNS
        },
        "phrase_load": compute_level_load((item.value for item in phrases), word_count),
        "idiom_load": compute_level_load((item.value for item in figurative_phrases), word_count),
    }
