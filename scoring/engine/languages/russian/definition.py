"""The LanguageSpec for Russian."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scoring.engine.core import evidence
from scoring.engine.core.document import Document
from scoring.engine.core.evidence import GrammarEvidence, WordEvidence
from scoring.engine.core.features import FloatArray
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.languages.base import FeatureGroup, LanguageSpec
from scoring.engine.languages.russian.features import word_levels
from scoring.engine.languages.russian.features.catalogue import (
    CATALOGUE,
    FEATURE_VERSION,
    compute_features,
)
from scoring.engine.languages.russian.features.proportions import ABSTRACT_NOUN_SUFFIXES
from scoring.engine.languages.russian.lexicon import get_search_stem
from scoring.engine.languages.russian.parsers.backends import PARSER_BACKENDS
from scoring.engine.languages.russian.patterns import PATTERNS, find_patterns
from scoring.engine.languages.russian.vocabulary import find_vocabulary
from scoring.engine.languages.russian.word_frequency import get_token_level
from scoring.engine.ml.dataset import Example

FREQUENCY_KEYS = {feature.key for feature in word_levels.FEATURES} - {"ru_above_B2", "ru_variety"}
ABSTRACT_NOUN_PATTERN = re.compile(f"(?:{'|'.join(ABSTRACT_NOUN_SUFFIXES)})$")

FEATURE_GROUPS = (
    FeatureGroup(
        (
            "ru_asl",
            "ru_words_per_sentence",
            "ru_log_sentence_length",
            "ru_short_sentences",
            "ru_long_sentences",
            "ru_leaves",
            "ru_paths",
            "ru_longest_path",
        ),
        "The sentences are long: typically {:.0f} words.",
        "The sentences are short: typically {:.0f} words.",
        evidence.LONG_SENTENCE,
        evidence.LONGEST_SENTENCE,
    ),
    FeatureGroup(
        ("ru_asw", "ru_letters_per_word", "ru_long_word_share"),
        "The words are long: {:.1f} syllables on average.",
        "The words are short: {:.1f} syllables on average.",
        evidence.LONG_WORDS,
        evidence.LONGEST_WORDS,
    ),
    FeatureGroup(
        ("ru_above_B2", "ru_frequency", *sorted(FREQUENCY_KEYS)),
        "The vocabulary is demanding: {:.0%} of the content words are uncommon.",
        "The vocabulary is everyday: {:.0%} of the content words are uncommon.",
        WordEvidence(min_value=MIN_VALUE_ABOVE_LEVEL["B2"]),
        evidence.HARDEST_WORDS,
    ),
    FeatureGroup(
        ("ru_participle_share", "ru_participials", "ru_passive_share"),
        "It has many participles.",
        "It has few participles.",
        GrammarEvidence(("participial", "short-passive")),
    ),
    FeatureGroup(
        ("ru_adverbial_participles", "ru_converb_share"),
        "It has many adverbial participles.",
        "It has few adverbial participles.",
        GrammarEvidence(("adverbial-participle",)),
    ),
    FeatureGroup(
        ("ru_subordinate_clauses", "ru_subordinator_share", "ru_relative_share"),
        "It has many subordinate clauses.",
        "It has few subordinate clauses.",
        GrammarEvidence(("kotoryj-clause", "by-conditional")),
    ),
    FeatureGroup(
        ("ru_chains", "ru_chain_length", "ru_conjunct_share"),
        "Words and clauses are often joined in chains.",
        "Words and clauses are seldom joined in chains.",
        GrammarEvidence(("long-chain",)),
    ),
    FeatureGroup(
        ("ru_abstract_share",),
        "Many nouns are abstract.",
        "Few nouns are abstract.",
        WordEvidence(pos=("NOUN",), headword_pattern=ABSTRACT_NOUN_PATTERN),
    ),
    FeatureGroup(
        ("ru_variety",),
        "Words are seldom repeated.",
        "The same words come up often.",
        evidence.UNREPEATED_WORDS,
        evidence.REPEATED_WORDS,
    ),
)


def compute_sentence_difficulties(document: Document) -> FloatArray:
    """Return log(word count) + mean token level - 1 for each sentence of `document`."""
    word_counts = [len(sentence.words) for sentence in document.sentences]
    mean_word_levels = [
        np.mean([get_token_level(token) or 1 for token in sentence.tokens])
        for sentence in document.sentences
    ]
    return np.array(np.log(word_counts) + mean_word_levels - 1)


def _run_study(examples: Sequence[Example], collections: Sequence[str]) -> Mapping[str, Any]:
    """Run the Russian readability paper's study. The import is deferred: it loads scikit-learn."""
    from scoring.engine.languages.russian.study import run_study  # noqa: PLC0415

    return run_study(examples, collections)


LANGUAGE = LanguageSpec(
    code="ru",
    name="Russian",
    parser_backends=PARSER_BACKENDS,
    default_parser="slovnet",
    catalogue=CATALOGUE,
    feature_version=FEATURE_VERSION,
    # Russian always uses wordfreq's frequencies, so a school's custom `ranks` are ignored.
    compute_features=lambda document, ranks: compute_features(document),
    compute_fast_features=compute_features,
    formula_keys=["ru_fog"],
    formula_name="Adapted Flesch",
    report_formats={
        "ru_asl": ".1f",
        "ru_asw": ".2f",
        "ru_above_B2": ".0%",
        "ru_participials": ".2f",
    },
    feature_groups=FEATURE_GROUPS,
    patterns=PATTERNS,
    find_patterns=find_patterns,
    find_vocabulary=find_vocabulary,
    dictionary=None,
    compute_sentence_difficulties=compute_sentence_difficulties,
    get_search_stem=get_search_stem,
    uses_encoder=False,
    handout_line_length=62,  # Cyrillic letters are wider than Latin ones.
    run_study=_run_study,
)
