"""The Russian readability paper's lexical features, and its filter on sentence length."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from scoring.engine.core.document import Document, Token
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio
from scoring.engine.languages.russian.word_frequency import (
    count_syllables,
    get_lemma_zipf,
    is_content_word,
)

SENTENCE_WORD_COUNT_RANGE = range(5, 121)

PERSONAL_PRONOUNS = frozenset({"я", "ты", "он", "она", "оно", "мы", "вы", "они"})
NEGATIONS = frozenset({"не", "ни", "нет", "нельзя"})
# Connectives other than conjunctions, which are identified by part of speech.
CONNECTIVES = frozenset(
    {"поэтому", "однако", "следовательно", "например", "итак", "также", "затем", "впрочем"}
    | {"во-первых", "во-вторых", "в-третьих", "наоборот", "иначе", "наконец", "значит"}
)
WORD_CLASSES = {
    "ru_nouns": ("Nouns", ("NOUN", "PROPN")),
    "ru_verbs": ("Verbs", ("VERB", "AUX")),
    "ru_adjectives": ("Adjectives", ("ADJ",)),
    "ru_pronouns": ("Pronouns", ("PRON", "DET")),
}

_make_readability_feature = partial(Feature, family=FeatureFamily.READABILITY)
_make_vocabulary_feature = partial(Feature, family=FeatureFamily.VOCABULARY)

FEATURES = (
    # "ru_fog" is a stored key. `study.feature_sets` finds each language's baseline formula by the
    # suffix "fog", after English's Gunning fog index.
    _make_readability_feature("ru_fog", "Flesch reading ease, adapted to Russian"),
    _make_readability_feature("ru_asl", "Average sentence length (ASL)"),
    _make_readability_feature("ru_asw", "Average syllables per word (ASW)"),
    _make_vocabulary_feature("ru_frequency", "Frequency of content words (FREQ)"),
    *(
        _make_vocabulary_feature(key, f"{name} per sentence")
        for key, (name, _) in WORD_CLASSES.items()
    ),
    _make_vocabulary_feature("ru_personal_pronouns", "Personal pronouns per sentence"),
    _make_vocabulary_feature("ru_negations", "Negations per sentence"),
    _make_vocabulary_feature("ru_connectives", "Connectives per sentence"),
)


def remove_outlier_sentences(document: Document) -> Document:
    """Return `document` without the sentences whose length is outside `SENTENCE_WORD_COUNT_RANGE`.

    If that would remove more than half of its words, return `document` unchanged.
    """
    filtered_document = Document(
        tuple(
            sentence
            for sentence in document.sentences
            if len(sentence.words) in SENTENCE_WORD_COUNT_RANGE
        )
    )
    return (
        filtered_document if 2 * len(filtered_document.words) >= len(document.words) else document
    )


def compute_features(document: Document) -> FeatureValues:
    words, tokens, sentence_count = document.words, document.tokens, len(document.sentences)
    words_per_sentence = compute_ratio(len(words), sentence_count)
    syllables_per_word = compute_ratio(
        sum(count_syllables(word.text) for word in words), len(words)
    )
    zipf_frequencies = [get_lemma_zipf(token.lemma) for token in tokens if is_content_word(token)]
    return {
        "ru_fog": 206.836 - 1.52 * words_per_sentence - 65.14 * syllables_per_word,
        "ru_asl": words_per_sentence,
        "ru_asw": syllables_per_word,
        "ru_frequency": compute_ratio(sum(zipf_frequencies), len(zipf_frequencies)),
        **{
            key: compute_ratio(count, sentence_count)
            for key, count in _count_word_classes(tokens).items()
        },
    }


def _count_word_classes(tokens: Sequence[Token]) -> dict[str, int]:
    pos_counts = Counter(token.pos for token in tokens)
    return {
        **{key: sum(pos_counts[pos] for pos in tags) for key, (_, tags) in WORD_CLASSES.items()},
        "ru_personal_pronouns": sum(token.lemma in PERSONAL_PRONOUNS for token in tokens),
        "ru_negations": sum(token.lemma in NEGATIONS for token in tokens),
        "ru_connectives": sum(
            token.pos in ("CCONJ", "SCONJ") or token.text.lower() in CONNECTIVES for token in tokens
        ),
    }
