"""Divides a document into vocabulary items: its phrases, and the words outside them."""

import numpy as np

from scoring.engine.core.document import Document, memoize_on_instance
from scoring.engine.core.features import FloatArray
from scoring.engine.core.vocabulary import VocabularyItem
from scoring.engine.languages.english.vocabulary.names import find_name_indices
from scoring.engine.languages.english.vocabulary.phrases import find_phrases
from scoring.engine.languages.english.vocabulary.words import find_words

EASIEST_VALUE = 1.0


@memoize_on_instance
def find_vocabulary(document: Document) -> list[list[VocabularyItem]]:
    """Return the items of each sentence of `document`, in order of their first token."""
    items_by_sentence = []
    for sentence, name_indices in zip(document.sentences, find_name_indices(document), strict=True):
        phrases = find_phrases(sentence, name_indices)
        excluded_indices = name_indices.union(*(phrase.tokens for phrase in phrases))
        items_by_sentence.append(sorted([*phrases, *find_words(sentence, excluded_indices)]))
    return items_by_sentence


@memoize_on_instance
def get_token_values(document: Document) -> FloatArray:
    """Return the CEFR value of each token's item, or EASIEST_VALUE for a token outside any."""
    values = [EASIEST_VALUE] * len(document.tokens)
    start_index = 0
    for sentence, items in zip(document.sentences, find_vocabulary(document), strict=True):
        for item in items:
            for index in item.tokens:
                values[start_index + index] = item.value
        start_index += len(sentence.tokens)
    return np.array(values)
