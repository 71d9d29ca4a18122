"""The `LanguageSpec` for English, with the feature groups that explain a predicted level.

Feature keys are stored in analyses and models, so they cannot be renamed. `CATALOGUE` gives each
key's full name, and docs/reference/features.md its definition.
"""

from dataclasses import replace

from scoring.engine.core import evidence
from scoring.engine.core.evidence import GrammarEvidence, PhraseEvidence, WordEvidence
from scoring.engine.core.vocabulary import MIN_VALUE_ABOVE_LEVEL
from scoring.engine.languages.base import FeatureGroup, LanguageSpec
from scoring.engine.languages.english.features import off_topic
from scoring.engine.languages.english.features.catalogue import (
    CATALOGUE,
    FEATURE_VERSION,
    compute_fast_features,
    compute_features,
)
from scoring.engine.languages.english.features.readability import FORMULAS
from scoring.engine.languages.english.features.sentence_levels import compute_sentence_difficulties
from scoring.engine.languages.english.features.token_table import ABSTRACT_SUFFIX_PATTERN
from scoring.engine.languages.english.grammar import PATTERNS, find_patterns
from scoring.engine.languages.english.lexicon.dictionary import EnglishDictionary
from scoring.engine.languages.english.parsers.backends import PARSER_BACKENDS
from scoring.engine.languages.english.stemming import get_search_stem
from scoring.engine.languages.english.vocabulary.items import find_vocabulary


def _list_off_topic_keys(*word_classes: str) -> list[str]:
    """Return the keys that measure the difficulty of `word_classes`, excluding topic words."""
    return [
        f"off_topic_{word_class}_{statistic}"
        for word_class in word_classes
        for statistic in off_topic.FEATURE_NAME_TEMPLATES
    ]


ABOVE_A2, ABOVE_B1 = MIN_VALUE_ABOVE_LEVEL["A2"], MIN_VALUE_ABOVE_LEVEL["B1"]
VERB_POS, MODIFIER_POS = (off_topic.POS_BY_WORD_CLASS[name] for name in ("verbs", "modifiers"))
ADVANCED_GRAMMAR_KEYS = tuple(
    pattern.key for pattern in PATTERNS if (pattern.value or 0) >= ABOVE_B1
)
CLAUSE_PATTERN_KEYS = (
    "defining-relative",
    "non-defining-relative",
    "participle-clause",
    "reported-speech",
    "zero-conditional",
    "first-conditional",
    "second-conditional",
    "third-conditional",
)

FEATURE_GROUPS = (
    FeatureGroup(
        (
            "words_per_sentence",
            "log_sentence_length",
            "in_short_sentences",
            "in_long_sentences",
        ),
        "The sentences are long: {:.0f} words on average.",
        "The sentences are short: {:.0f} words on average.",
        evidence.LONG_SENTENCE,
        evidence.LONGEST_SENTENCE,
    ),
    FeatureGroup(
        (
            "lexicon_above_B1",
            "lexicon_above_A1",
            "lexicon_above_A2",
            "lexicon_above_B2",
            "lexicon_level",
            "mean_zipf",
            "zipf_10",
            "zipf_25",
            "zipf_50",
            "unfamiliar_word_share",
            *_list_off_topic_keys("words", "nouns"),
        ),
        "The vocabulary is demanding: {:.0%} of the content words are above B1.",
        "The vocabulary is everyday: {:.0%} of the content words are above B1.",
        WordEvidence(min_value=ABOVE_B1),
        evidence.HARDEST_WORDS,
    ),
    FeatureGroup(
        tuple(_list_off_topic_keys("verbs")),
        "It uses advanced verbs, even where the topic does not need them.",
        "Apart from those that the topic needs, the verbs are basic ones.",
        WordEvidence(pos=VERB_POS, min_value=ABOVE_A2),
        replace(evidence.HARDEST_WORDS, label="Its hardest verbs", pos=VERB_POS),
    ),
    FeatureGroup(
        tuple(_list_off_topic_keys("modifiers")),
        "It uses advanced adjectives and adverbs.",
        "Its adjectives and adverbs are mostly basic ones.",
        WordEvidence(pos=MODIFIER_POS, min_value=ABOVE_A2),
        replace(evidence.HARDEST_WORDS, label="The hardest", pos=MODIFIER_POS),
    ),
    FeatureGroup(
        (
            "polysyllable_share",
            "complex_word_share",
            "long_word_share",
            "syllables_per_word",
            "letters_per_word",
        ),
        "Many words are long: {:.0%} have three or more syllables.",
        "Most words are short: {:.0%} have three or more syllables.",
        evidence.LONG_WORDS,
        evidence.LONGEST_WORDS,
    ),
    FeatureGroup(
        (
            "lexicon_sentence_level_90",
            "lexicon_sentence_level_75",
            "lexicon_sentence_level_25",
            "lexicon_sentence_level",
        ),
        "Some sentences are hard, for their length and their words together.",
        "Hardly any sentence is both long and full of hard words.",
        evidence.HARD_SENTENCE,
        evidence.HARDEST_SENTENCE,
    ),
    FeatureGroup(
        (
            "clauses_per_sentence",
            "relation_acl",
            "relation_acl:relcl",
            "relation_advcl",
            "relation_ccomp",
            "relation_mark",
            "dependency_distance",
            "far_dependency_share",
        ),
        "The sentences are complex: {:.1f} clauses on average.",
        "The sentences are simple: {:.1f} clauses on average.",
        GrammarEvidence(CLAUSE_PATTERN_KEYS),
    ),
    FeatureGroup(
        ("moving_variety", "repetition_10", "repetition_50", "sentence_overlap", "topic_focus"),
        "Words are seldom repeated.",
        "The same words come up often.",
        evidence.UNREPEATED_WORDS,
        evidence.REPEATED_WORDS,
    ),
    FeatureGroup(
        ("abstract_share",),
        "It has many abstract nouns.",
        "It has few abstract nouns, such as those in -tion and -ity.",
        WordEvidence(pos=("NOUN",), headword_pattern=ABSTRACT_SUFFIX_PATTERN),
    ),
    FeatureGroup(
        ("tag_VBN", "pattern_passive", "pattern_present-perfect", "pattern_past-perfect"),
        "It has many past participles, as in passives and perfect tenses.",
        "It has few past participles, and so few passives or perfect tenses.",
        WordEvidence(pos=VERB_POS, inflection="VBN"),
    ),
    FeatureGroup(
        ("tag_VBG",),
        "It has many -ing forms.",
        "It has few -ing forms.",
        WordEvidence(pos=VERB_POS, inflection="VBG"),
    ),
    FeatureGroup(
        ("lexicon_phrasal-verb", "tag_RP"),
        "It has many phrasal verbs.",
        "It has few phrasal verbs.",
        PhraseEvidence(("phrasal-verb",)),
    ),
    FeatureGroup(
        ("lexicon_idiom", "lexicon_fixed-expression"),
        "It uses idioms or fixed expressions.",
        "It has few idioms or fixed expressions.",
        PhraseEvidence(("idiom", "fixed-expression")),
        is_disjunctive=True,
    ),
    FeatureGroup(
        tuple(f"pattern_{key}" for key in ADVANCED_GRAMMAR_KEYS),
        "It uses advanced grammar.",
        "It has little or no advanced grammar.",
        GrammarEvidence(ADVANCED_GRAMMAR_KEYS),
        is_disjunctive=True,
    ),
)

# Scales sentence levels to passage levels: the pretrained model's level for a passage varies about
# twice as much as the levels from `compute_sentence_difficulties`.
SENTENCE_DIFFICULTY_SCALE = 2

LANGUAGE = LanguageSpec(
    code="en",
    name="English",
    parser_backends=PARSER_BACKENDS,
    default_parser="spacy",
    catalogue=CATALOGUE,
    feature_version=FEATURE_VERSION,
    compute_features=compute_features,
    compute_fast_features=compute_fast_features,
    formula_keys=[formula.key for formula in FORMULAS],
    formula_name="FOG",
    report_formats={
        "lexicon_above_A2": ".0%",
        "lexicon_above_B1": ".0%",
        "polysyllable_share": ".0%",
        "words_per_sentence": ".1f",
        "clauses_per_sentence": ".1f",
    },
    feature_groups=FEATURE_GROUPS,
    patterns=PATTERNS,
    find_patterns=find_patterns,
    find_vocabulary=find_vocabulary,
    dictionary=EnglishDictionary(),
    compute_sentence_difficulties=lambda document: (
        SENTENCE_DIFFICULTY_SCALE * compute_sentence_difficulties(document)
    ),
    get_search_stem=get_search_stem,
    uses_encoder=True,
    handout_line_length=72,
)
