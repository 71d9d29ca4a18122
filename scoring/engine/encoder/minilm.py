"""Runs MiniLM on onnxruntime.

Each inference call takes one chunk of text. Dynamic 8-bit quantization computes its scale over the
whole batch, so batching would make a text's vector depend on the other texts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer, Truncation

from scoring.engine.encoder import (
    EXPORT_DIRECTORY_NAME,
    INPUT_NAMES,
    LOWER_LAYERS_FILE,
    MAX_CHUNK_TOKEN_COUNT,
    MODEL_DIRECTORY_NAME,
    ONNX_MODEL_FILE,
    TOKEN_EMBEDDINGS_FILE,
    TOKENIZER_FILE,
    VECTOR_SIZE,
    Vectors,
    WordInContext,
)

# Longer than any chunk's text. Truncating first avoids tokenizing a whole book for one chunk.
MAX_TOKENIZED_CHARACTER_COUNT = 2000
CLS_TOKEN_ID, SEP_TOKEN_ID, UNK_TOKEN_ID = 101, 102, 100
WORD_VECTOR_CACHE_SIZE = 20_000  # 1.5 KB each
SENTENCE_CACHE_SIZE = 16


class MiniLM:
    """The Encoder implementation."""

    def __init__(self, models_directory: Path) -> None:
        self._model_directory = models_directory / MODEL_DIRECTORY_NAME
        self._export_directory = models_directory / EXPORT_DIRECTORY_NAME
        self._tokenizer = Tokenizer.from_file(str(self._model_directory / TOKENIZER_FILE)).compile()
        self._token_embeddings = np.asarray(
            np.load(self._export_directory / TOKEN_EMBEDDINGS_FILE, mmap_mode="r")
        )
        self._get_word_vector = lru_cache(WORD_VECTOR_CACHE_SIZE)(self._compute_word_vector)
        # Consecutive calls of `embed_word_in_context` are often for the words of one sentence.
        self._run_full_model_cached = lru_cache(SENTENCE_CACHE_SIZE)(self._run_full_model)

    def embed_topics(self, texts: Sequence[str]) -> Vectors:
        means = [self._run_full_model(self._tokenize_text(text)).mean(axis=0) for text in texts]
        return _stack_vectors((mean / np.linalg.norm(mean)).tobytes() for mean in means)

    def embed_in_context(self, sentences: Sequence[str]) -> Vectors:
        token_ids = [
            token_id for sentence in sentences for token_id in self._tokenize_text(sentence)
        ]
        # Fill each chunk even if that splits a sentence: uneven lengths add noise to the mean.
        chunks = [
            token_ids[start : start + MAX_CHUNK_TOKEN_COUNT]
            for start in range(0, len(token_ids), MAX_CHUNK_TOKEN_COUNT)
        ]
        vectors = np.concatenate([self._run_lower_layers(chunk)[1:-1] for chunk in chunks])
        mean: Vectors = vectors.mean(axis=0)
        return mean

    def embed_word_in_context(self, use: WordInContext) -> Vectors:
        before, word, after = (self._tokenize_text(text) if text.strip() else [] for text in use)
        states = self._run_full_model_cached((*before, *word, *after))
        start_index = len(before) + 1  # after [CLS]
        word_states = states[start_index : start_index + len(word)]
        means = np.array([word_states.mean(axis=0), states.mean(axis=0)])
        vectors: Vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def embed_words(self, words: Sequence[str]) -> Vectors:
        return _stack_vectors(map(self._get_word_vector, words))

    def compute_mean_word_vector(self, words: Sequence[str]) -> Vectors:
        counts = Counter(words)
        weights = np.array(list(counts.values()), np.float32) / len(words)
        return np.asarray(weights @ self.embed_words(list(counts)), np.float32)

    def _compute_word_vector(self, word: str) -> bytes:
        token_vectors = self._token_embeddings.take(self._tokenize_text(word), axis=0)
        vector: Vectors = token_vectors.sum(axis=0, dtype=np.float32)
        vector /= np.sqrt(vector @ vector)
        return vector.tobytes()

    def _tokenize_text(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(
            text[:MAX_TOKENIZED_CHARACTER_COUNT],
            add_special_tokens=False,
            padding=None,
            truncation=Truncation(MAX_CHUNK_TOKEN_COUNT),
        )
        return list(encoding.ids) or [UNK_TOKEN_ID]

    def _run_full_model(self, token_ids: Sequence[int]) -> Vectors:
        return _run_model(self._model_directory / ONNX_MODEL_FILE, token_ids)

    def _run_lower_layers(self, token_ids: Sequence[int]) -> Vectors:
        return _run_model(self._export_directory / LOWER_LAYERS_FILE, token_ids)


def _run_model(path: Path, token_ids: Sequence[int]) -> Vectors:
    """Return the output vector for [CLS], for each of `token_ids`, and for [SEP]."""
    input_ids = np.array([[CLS_TOKEN_ID, *token_ids, SEP_TOKEN_ID]], np.int64)
    inputs = (input_ids, np.ones_like(input_ids), np.zeros_like(input_ids))
    (batch,) = _load_session(path).run(None, dict(zip(INPUT_NAMES, inputs, strict=True)))
    vectors: Vectors = batch[0]
    return vectors


@cache
def _load_session(path: Path) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = 1
    return InferenceSession(path, options)


def _stack_vectors(vectors: Iterable[bytes]) -> Vectors:
    return np.frombuffer(b"".join(vectors), np.float32).reshape(-1, VECTOR_SIZE)
