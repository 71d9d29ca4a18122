"""Syntax features: clauses, dependencies and sentence lengths.

They are not in the English readability paper (see docs/reference/training.md).
"""

from collections import Counter
from functools import partial

import numpy as np

from scoring.engine.core.document import ROOT, Document
from scoring.engine.core.features import (
    Feature,
    FeatureFamily,
    FeatureValues,
    compute_mean,
    compute_ratio,
)

RELATION_DESCRIPTIONS = {
    "acl": "clauses that describe a noun without a pronoun",
    "acl:relcl": "relative clauses",
    "advcl": "adverbial clauses",
    "amod": "adjectives before a noun",
    "appos": "appositions",
    "aux": "auxiliary verbs",
    "ccomp": "clauses as objects",
    "compound": "nouns before a noun",
    "conj": "coordinated items",
    "cop": "linking “be”",
    "mark": "words that open a clause",
    "nmod": "phrases that describe a noun",
    "nsubj": "subjects",
    "obj": "objects",
    "obl": "phrases that describe a verb",
    "xcomp": "complements without a subject",
}
CLAUSE_RELATIONS = ("acl", "acl:relcl", "advcl", "ccomp", "csubj", "csubj:pass", "parataxis")
SHORT_SENTENCE_WORD_COUNT = 10
LONG_SENTENCE_WORD_COUNT = 25
LONG_DEPENDENCY_DISTANCE = 5  # in tokens

_make_feature = partial(Feature, family=FeatureFamily.SYNTAX, in_paper=False)
_make_dependency_feature = partial(_make_feature, depends_on_parser=True)

FEATURES = (
    _make_feature("clauses_per_sentence", "Clauses per sentence"),
    _make_feature("log_sentence_length", "Sentence length around the average word, as a logarithm"),
    _make_feature(
        "in_short_sentences", f"Share of words in sentences of under {SHORT_SENTENCE_WORD_COUNT}"
    ),
    _make_feature(
        "in_long_sentences", f"Share of words in sentences of over {LONG_SENTENCE_WORD_COUNT}"
    ),
    _make_feature("comma_rate", "Commas per word"),
    _make_feature("colon_rate", "Colons and semicolons per word"),
    _make_dependency_feature(
        "dependency_distance", "Distance from a word to its head, as a logarithm"
    ),
    _make_dependency_feature(
        "far_dependency_share",
        f"Share of words over {LONG_DEPENDENCY_DISTANCE} places from their head",
    ),
    *(
        _make_dependency_feature(f"relation_{relation}", f"Rate of {description}")
        for relation, description in RELATION_DESCRIPTIONS.items()
    ),
)


def compute_features(document: Document) -> FeatureValues:
    """Return the value of each of `FEATURES` for `document`."""
    word_count = len(document.words)
    relation_counts = Counter([token.relation for token in document.tokens])
    punctuation_counts = Counter([token.text for token in document.tokens if token.pos == "PUNCT"])
    sentence_lengths = np.array([len(sentence.words) for sentence in document.sentences])
    sentence_length_by_word = np.repeat(sentence_lengths, sentence_lengths.astype(int))
    distances = np.array(
        [
            abs(index - token.head)
            for sentence in document.sentences
            for index, token in enumerate(sentence.tokens)
            if token.head != ROOT and token.pos != "PUNCT"
        ]
    )
    dependent_clause_count = sum(relation_counts[relation] for relation in CLAUSE_RELATIONS)
    return {
        "clauses_per_sentence": 1 + compute_ratio(dependent_clause_count, len(sentence_lengths)),
        "log_sentence_length": compute_mean(np.log(sentence_length_by_word)),
        "in_short_sentences": compute_mean(sentence_length_by_word < SHORT_SENTENCE_WORD_COUNT),
        "in_long_sentences": compute_mean(sentence_length_by_word > LONG_SENTENCE_WORD_COUNT),
        "comma_rate": compute_ratio(punctuation_counts[","], word_count),
        "colon_rate": compute_ratio(punctuation_counts[":"] + punctuation_counts[";"], word_count),
        "dependency_distance": compute_mean(np.log(distances)),
        "far_dependency_share": compute_mean(distances > LONG_DEPENDENCY_DISTANCE),
        **{
            f"relation_{relation}": compute_ratio(relation_counts[relation], word_count)
            for relation in RELATION_DESCRIPTIONS
        },
    }
