"""The English readability paper's syntax features: word tags, phrase tags and tree depth.

See docs/reference/training.md for the paper.
"""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import nan

from scoring.engine.core.document import Document, Phrase
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.languages.english.features.tagsets import PHRASE_TAGS, WORD_TAGS

_make_feature = partial(Feature, family=FeatureFamily.SYNTAX)
_make_tree_feature = partial(_make_feature, depends_on_parser=True, is_slow=True)

FEATURES = (
    *(_make_feature(f"tag_{tag}", f"Share of {name}") for tag, name in WORD_TAGS.items()),
    _make_feature(
        "distinct_word_tags", "Number of different parts of speech", depends_on_length=True
    ),
    *(_make_tree_feature(f"phrase_{tag}", f"Share of {name}") for tag, name in PHRASE_TAGS.items()),
    _make_tree_feature(
        "distinct_phrase_tags", "Number of different kinds of phrase", depends_on_length=True
    ),
    _make_tree_feature("max_depth", "Deepest nesting of phrases", depends_on_length=True),
    _make_tree_feature("average_depth", "Average nesting of phrases"),
    _make_tree_feature("phrases_per_sentence", "Phrases per sentence"),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the word tag features of `document`."""
    tag_counts = Counter([token.tag for token in document.tokens if token.tag in WORD_TAGS])
    token_count = tag_counts.total()
    return {
        **{f"tag_{tag}": compute_ratio(tag_counts[tag], token_count) for tag in WORD_TAGS},
        "distinct_word_tags": len(tag_counts),
    }


def compute_tree_features(trees: Sequence[Phrase]) -> FeatureValues:
    """Return the phrase tag and depth features of `trees`, which has one tree per sentence.

    A tree's depth is the maximum number of nested phrases. Word tags do not count as phrases.
    """
    tag_counts: Counter[str] = Counter()
    depths = []
    for tree in trees:
        phrases = list(tree.iter_phrases())
        tag_counts.update(phrase.label for phrase, _ in phrases)
        depths.append(max(depth for _, depth in phrases))
    phrase_count = tag_counts.total()
    return {
        **{f"phrase_{tag}": compute_ratio(tag_counts[tag], phrase_count) for tag in PHRASE_TAGS},
        "distinct_phrase_tags": len(tag_counts),
        "max_depth": max(depths, default=nan),
        "average_depth": compute_ratio(sum(depths), len(trees)),
        "phrases_per_sentence": compute_ratio(phrase_count, len(trees)),
    }
