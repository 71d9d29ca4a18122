"""Length and punctuation features, over all sentences including outliers.

They are not in the Russian readability paper.
"""

from collections import Counter
from functools import partial
from math import log

from scoring.engine.core.document import Document
from scoring.engine.core.features import Feature, FeatureFamily, FeatureValues, compute_ratio

SHORT_SENTENCE_WORD_COUNT = 5
LONG_SENTENCE_WORD_COUNT = 20
PUNCTUATION_NAMES = {
    ",": "commas",
    "--": "dashes",
    ":": "colons",
    ";": "semicolons",
    "(": "brackets",
    '"': "quotes",
    "?": "questions",
    "!": "exclamations",
    "...": "ellipses",
}

_make_feature = partial(Feature, family=FeatureFamily.READABILITY, in_paper=False)

FEATURES = (
    _make_feature("words", "Number of words", depends_on_length=True),
    _make_feature("sentences", "Number of sentences", depends_on_length=True),
    _make_feature("ru_words_per_sentence", "Words per sentence"),
    _make_feature("ru_log_sentence_length", "Average logarithm of sentence length"),
    _make_feature(
        "ru_short_sentences", f"Share of sentences under {SHORT_SENTENCE_WORD_COUNT} words"
    ),
    _make_feature("ru_long_sentences", f"Share of sentences over {LONG_SENTENCE_WORD_COUNT} words"),
    _make_feature("ru_letters_per_word", "Letters per word"),
    *(
        _make_feature(f"ru_{name}", f"{name.title()} per word")
        for name in PUNCTUATION_NAMES.values()
    ),
)


def compute_features(document: Document) -> FeatureValues:
    sentence_lengths = [len(sentence.words) for sentence in document.sentences]
    word_count, sentence_count = sum(sentence_lengths), len(sentence_lengths)
    letter_count = sum(sum(map(str.isalnum, word.text)) for word in document.words)
    token_counts = Counter(token.text for token in document.tokens)
    return {
        "words": word_count,
        "sentences": sentence_count,
        "ru_words_per_sentence": compute_ratio(word_count, sentence_count),
        "ru_log_sentence_length": compute_ratio(sum(map(log, sentence_lengths)), sentence_count),
        "ru_short_sentences": compute_ratio(
            sum(length < SHORT_SENTENCE_WORD_COUNT for length in sentence_lengths), sentence_count
        ),
        "ru_long_sentences": compute_ratio(
            sum(length > LONG_SENTENCE_WORD_COUNT for length in sentence_lengths), sentence_count
        ),
        "ru_letters_per_word": compute_ratio(letter_count, word_count),
        **{
            f"ru_{name}": compute_ratio(token_counts[punctuation], word_count)
            for punctuation, name in PUNCTUATION_NAMES.items()
        },
    }
