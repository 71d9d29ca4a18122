"""Computes a document's embedding: three encoder vectors, quantized to one byte per component."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from scoring.engine.core.document import Document, Sentence
from scoring.engine.core.features import FeatureValues, round_defined_values
from scoring.engine.encoder import Encoder
from scoring.engine.languages.english.features import off_topic
from scoring.engine.ml.serialization import pack_embedding

# Contextual encoding is the slowest step, so sentences are sampled up to this word count.
CONTEXT_WORD_COUNT = 200

DASH_PATTERN = re.compile(r"[-–—]+")
# The literal precedes the look-behind so that the regex engine can scan for it directly.
QUOTE_PATTERN = re.compile(r"'(?:(?<!\w')|(?!\w))")


class EmbeddingResult(NamedTuple):
    features: FeatureValues  # only the features that require the encoder
    embedding: bytes


def embed_documents(documents: Iterable[Document], encoder: Encoder) -> list[EmbeddingResult]:
    """Return the embedding and the encoder-based features of each of `documents`.

    Each step processes all documents before the next step starts, so that its data stays in the CPU
    cache.
    """
    deduplicated_documents = [document.deduplicated for document in documents]
    off_topic_results = [
        off_topic.compute_features(document, encoder) for document in deduplicated_documents
    ]
    word_vectors = [
        encoder.compute_mean_word_vector(document.lowercase_words)
        for document in deduplicated_documents
    ]
    samples = [_sample_sentences(document.sentences) for document in deduplicated_documents]
    context_vectors = [encoder.embed_in_context(sample) for sample in samples]
    return [
        EmbeddingResult(
            round_defined_values(off_topic_result.features),
            pack_embedding(np.array([context_vector, word_vector, off_topic_result.vector])),
        )
        for context_vector, word_vector, off_topic_result in zip(
            context_vectors, word_vectors, off_topic_results, strict=True
        )
    ]


def _sample_sentences(sentences: Sequence[Sentence]) -> list[str]:
    """Return the normalized text of a sample of `sentences`, in document order.

    Sentences are selected in order of the checksum of their words until they total
    `CONTEXT_WORD_COUNT` words, so an edit to an unselected sentence rarely changes the sample.
    """
    checksums = [
        crc32("".join([word.text for word in sentence.words]).encode()) for sentence in sentences
    ]
    sampled_indices, word_count = [], 0
    for index in np.argsort(checksums, kind="stable").tolist():
        sampled_indices.append(index)
        word_count += len(sentences[index].words)
        if word_count >= CONTEXT_WORD_COUNT:
            break
    return [_normalize_punctuation(sentences[index].text) for index in sorted(sampled_indices)]


def _normalize_punctuation(text: str) -> str:
    """Normalize quotation marks and dashes, whose style is unrelated to difficulty."""
    return DASH_PATTERN.sub("-", QUOTE_PATTERN.sub('"', text))
