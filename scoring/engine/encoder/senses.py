"""Ranks a word's senses by how well they fit its context."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache

import numpy as np

from scoring.engine.core.vocabulary import Sense
from scoring.engine.encoder import Encoder, Vectors, WordInContext

SENSE_CACHE_SIZE = 4000  # 3 KB each
# Subtracted from a sense's score for each more frequent sense.
RANK_PENALTY = 0.09


def rank_senses(
    senses: Sequence[Sense], headword: str, use: WordInContext, encoder: Encoder
) -> list[Sense]:
    """Return the `senses` of `headword` by descending fit to `use`.

    A sense's score adds three cosine similarities: of the word with the word in the example, of
    the word with the definition, and of the context with the example.
    """
    use_vectors = encoder.embed_word_in_context(use)
    scores = {
        sense: np.vdot(use_vectors, _embed_sense(sense, headword, encoder)) - RANK_PENALTY * index
        for index, sense in enumerate(senses)
    }
    return sorted(senses, key=lambda sense: -scores[sense])


@lru_cache(SENSE_CACHE_SIZE)
def _embed_sense(sense: Sense, headword: str, encoder: Encoder) -> Vectors:
    """Return the vectors to compare with the two that `embed_word_in_context` gives a use."""
    before, word, after = _locate_headword(headword, sense.example)
    use = WordInContext(before, word, f"{after}: {sense.definition}")
    word_vector, context_vector = encoder.embed_word_in_context(use)
    (definition_vector,) = encoder.embed_topics([" ".join((sense.definition, *sense.substitutes))])
    return np.array([word_vector + definition_vector, context_vector])


def _locate_headword(headword: str, example: str) -> WordInContext:
    """Split `example` at the word that is most like the first word of `headword`."""
    words = example.split()
    index = words.index(get_close_matches(headword.split()[0], words, n=1, cutoff=0)[0])
    return WordInContext(" ".join(words[:index]), words[index], " ".join(words[index + 1 :]))
