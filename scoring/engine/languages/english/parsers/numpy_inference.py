"""Runs spaCy's neural models in NumPy, with the same results in under half the time.

spaCy's layers also prepare for backpropagation, recompute a word's embedding at every occurrence,
and acquire the GIL for each sum in a parsing step. This module uses spaCy's weights and transition
system.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model, chain

type Matrix = NDArray[np.float32]
type Layer = Model[Any, Any]

CHUNK_TOKEN_COUNT = 512  # Small enough for a chunk to stay in the CPU cache between layers.
EMBEDDING_CACHE_SIZE = 30_000  # 550 bytes each
EPSILON = 1e-8  # as in thinc's LayerNorm


class ContextEncoder:
    """spaCy's Tok2Vec: computes each token's vector from its form and its neighbours."""

    def __init__(self, pipe: Any) -> None:
        tok2vec = next(layer for layer in pipe.model.walk() if layer.has_ref("embed"))
        embed_layer, encode_layer = tok2vec.get_ref("embed"), tok2vec.get_ref("encode")
        feature_extractor, _, hash_embeddings, mixing_layer, _ = embed_layer.layers
        self._attribute_ids = feature_extractor.attrs["columns"]
        self._embedding_layer: Layer = chain(hash_embeddings, mixing_layer)
        self._embedding_cache: dict[bytes, bytes] = {}
        self._convolutions = [
            _Convolution(layer) for layer in _find_layers(encode_layer, "maxout>>layernorm")
        ]

    def __call__(self, docs: Sequence[Doc]) -> Matrix:
        """Return a matrix with one row per token of `docs`."""
        # Each layer reads one token on each side, so this many zero rows isolate adjacent Docs.
        padding = len(self._convolutions)
        lengths = [len(doc) for doc in docs]
        row_indices = np.arange(sum(lengths)) + padding * np.repeat(np.arange(len(docs)), lengths)
        embedded = self._embed_forms(
            np.concatenate([doc.to_array(self._attribute_ids) for doc in docs])
        )
        rows = np.zeros((row_indices[-1] + 1 + 2 * padding, embedded.shape[1]), np.float32)
        rows[row_indices + padding] = embedded

        starts = range(0, row_indices[-1] + 1, CHUNK_TOKEN_COUNT)
        chunks = [
            self._encode_chunk(rows[start : start + CHUNK_TOKEN_COUNT + 2 * padding])
            for start in starts
        ]
        encoded: Matrix = np.concatenate(chunks)[row_indices]
        return encoded

    def _embed_forms(self, features: NDArray[np.uint64]) -> Matrix:
        """Return the context-independent embedding of each row of `features`, using a cache."""
        if len(self._embedding_cache) > EMBEDDING_CACHE_SIZE:
            self._embedding_cache = {}
        cache = self._embedding_cache
        forms = features.view(f"V{features[0].nbytes}").ravel().tolist()
        if uncached_rows := {form: row for row, form in enumerate(forms) if form not in cache}:
            vectors = self._embedding_layer.predict(features[list(uncached_rows.values())])
            cache.update(zip(uncached_rows, map(bytes, vectors), strict=True))
        rows = b"".join(map(cache.__getitem__, forms))
        return np.frombuffer(rows, np.float32).reshape(len(forms), -1)

    def _encode_chunk(self, rows: Matrix) -> Matrix:
        columns = np.ascontiguousarray(rows.T)
        for convolution in self._convolutions:
            columns = convolution(columns)
        return columns.T


class _Convolution:
    """A residual maxout layer with a window of three tokens.

    The input has one column per token. The output omits the first and last columns.
    """

    def __init__(self, layer: Layer) -> None:
        maxout, norm = layer.layers
        self._maxout_piece_count = maxout.get_dim("nP")
        weights = np.concatenate(_get_parameter(maxout, "W").swapaxes(0, 1))
        # The bias is stored as the weight of an extra input that is always 1.
        self._weights = np.column_stack([weights, _get_parameter(maxout, "b").T.ravel()])
        self._scale = _get_parameter(norm, "G")[:, None]
        self._shift = _get_parameter(norm, "b")[:, None]

    def __call__(self, columns: Matrix) -> Matrix:
        center_columns = columns[:, 1:-1]
        ones = np.ones_like(center_columns[:1])
        windows = np.concatenate([columns[:, :-2], center_columns, columns[:, 2:], ones])
        maxout_pieces = (self._weights @ windows).reshape(
            self._maxout_piece_count, *center_columns.shape
        )
        output: Matrix = maxout_pieces.max(axis=0)
        # Layer normalization: (x - mean) / sqrt(variance + epsilon) * scale + shift.
        output -= output.mean(axis=0)
        output /= np.sqrt(np.einsum("ij,ij->j", output, output) / len(output) + EPSILON)
        output *= self._scale
        output += self._shift
        output += center_columns  # residual connection
        return output


class Tagger:
    """spaCy's tagger: predicts a Penn Treebank tag from each token vector."""

    def __init__(self, pipe: Any) -> None:
        (self._softmax_layer,) = _find_layers(pipe.model, "softmax")
        self._tags = np.array(pipe.labels, object)

    def __call__(self, vectors: Matrix) -> list[str]:
        tags: list[str] = self._tags[self._softmax_layer.predict(vectors).argmax(axis=1)].tolist()
        return tags


class TransitionAnnotator:
    """spaCy's dependency parser or entity recogniser, with greedy transition-based decoding."""

    def __init__(self, pipe: Any) -> None:
        self._pipe = pipe
        self._projection_layer = pipe.model.get_ref("tok2vec").layers[-1]
        # The context tokens depend only on the parser state, so a dummy Doc is sufficient.
        self._get_context_token_ids = pipe.model.predict([_make_dummy_doc(pipe)]).get_token_ids

        hidden_layer, output_layer = pipe.model.get_ref("lower"), pipe.model.get_ref("upper")
        # Each token has an extra input, which is 1 only in the padding row for a missing token.
        weights = np.concatenate(
            [_get_parameter(hidden_layer, "W"), _get_parameter(hidden_layer, "pad")[0, ..., None]],
            axis=3,
        )
        self._hidden_bias = _get_parameter(hidden_layer, "b").T.ravel()
        self._hidden_weights = weights.transpose(0, 3, 2, 1).reshape(-1, len(self._hidden_bias))
        self._output_weights = _get_parameter(output_layer, "W").T.copy()
        self._output_bias = _get_parameter(output_layer, "b")

    def annotate_docs(self, docs: Sequence[Doc], vectors: Matrix) -> None:
        """Set the predicted annotations on `docs`. `vectors` has one row per token."""
        inputs = np.pad(self._projection_layer.predict(vectors), (0, 1))
        inputs[-1, -1] = 1  # A missing token has index -1.
        states = active_states = self._pipe.moves.init_batch(docs)
        while active_states:
            context_vectors = inputs.take(self._get_context_token_ids(active_states), axis=0)
            active_states = self._pipe.transition_states(
                active_states, self._score_transitions(context_vectors)
            )
        self._pipe.set_annotations(docs, states)

    def _score_transitions(self, context_vectors: Matrix) -> Matrix:
        """Return each transition's score for each state, given its context token vectors."""
        inputs = context_vectors.reshape(len(context_vectors), -1)
        maxout_pieces = inputs @ self._hidden_weights + self._hidden_bias
        hidden_width = len(self._output_weights)
        activations = np.maximum(maxout_pieces[:, :hidden_width], maxout_pieces[:, hidden_width:])
        scores: Matrix = activations @ self._output_weights
        return scores + self._output_bias


def _make_dummy_doc(pipe: Any) -> Doc:
    doc = Doc(pipe.vocab, words=["."])
    doc.tensor = np.zeros((1, pipe.model.get_ref("tok2vec").layers[-1].get_dim("nI")), np.float32)
    return doc


def _find_layers(model: Layer, name: str) -> list[Layer]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _get_parameter(layer: Layer, name: str) -> Matrix:
    return np.asarray(layer.get_param(name), np.float32)
