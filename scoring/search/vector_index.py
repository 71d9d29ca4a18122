"""Topic search by embedding similarity. Each process caches all topic vectors in memory."""

import threading
from collections.abc import Sequence
from itertools import batched

import numpy as np
from django.conf import settings
from django.db.models import Max
from numpy.typing import NDArray

from annotation.models import Text
from scoring.engine.encoder import TOPIC_VECTOR_SIZE, Vectors, load_encoder
from scoring.models import TopicEmbedding

# The components of a unit-length embedding are well below 0.5, so the scaled values fit in int8.
QUANTIZATION_SCALE = 400
FETCH_BATCH_SIZE = 2000
DOT_PRODUCT_BATCH_SIZE = 512  # rows per matrix product, so that they fit in the CPU cache


def build_topic_embeddings(texts: Sequence[Text]) -> list[TopicEmbedding]:
    """Return an unsaved, quantized embedding of the title and body of each of `texts`."""
    vectors = load_encoder(settings.MODELS_DIR).embed_topics(
        [f"{text.title}\n{text.body}" for text in texts]
    )
    quantized_vectors = np.rint(vectors * QUANTIZATION_SCALE).clip(-127, 127).astype(np.int8)
    return [
        TopicEmbedding(text=text, vector=row.tobytes())
        for text, row in zip(texts, quantized_vectors, strict=True)
    ]


def embed_topic_query(topic: str) -> Vectors:
    """Return the unit-length embedding of the search string `topic`."""
    vector: Vectors = load_encoder(settings.MODELS_DIR).embed_topics([topic])[0]
    return vector


def load_topic_vector(text: Text) -> Vectors | None:
    """Return the dequantized stored embedding of `text`, or None if it has none."""
    vector_bytes = TopicEmbedding.objects.filter(text=text).values_list("vector", flat=True).first()
    if not vector_bytes:
        return None
    return (np.frombuffer(vector_bytes, np.int8) / QUANTIZATION_SCALE).astype(np.float32)


class TopicIndex:
    """An in-memory copy of `TopicEmbedding`, whose rows are inserted and deleted, never updated."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.clear()

    def clear(self) -> None:
        self._ids: NDArray[np.int64] = np.empty((0, 2), np.int64)  # (embedding id, text id)
        self._vectors: NDArray[np.int8] = np.empty((0, TOPIC_VECTOR_SIZE), np.int8)

    def find_nearest_ids(self, vector: Vectors, min_similarity: float, max_count: int) -> list[int]:
        """Return up to `max_count` text ids with at least `min_similarity`, most similar first.

        The result includes private texts, so the caller must filter it by visibility.
        """
        with self._lock:
            self._refresh()
            text_ids, vectors = self._ids[:, 1], self._vectors
        dot_products = np.empty(len(vectors), np.float32)
        for start in range(0, len(vectors), DOT_PRODUCT_BATCH_SIZE):
            row_slice = slice(start, start + DOT_PRODUCT_BATCH_SIZE)
            dot_products[row_slice] = vectors[row_slice].astype(np.float32) @ vector
        match_indices = np.flatnonzero(dot_products >= min_similarity * QUANTIZATION_SCALE)
        order = np.argsort(-dot_products[match_indices])[:max_count]
        nearest_ids: list[int] = text_ids[match_indices[order]].tolist()
        return nearest_ids

    def _refresh(self) -> None:
        """Drop the cached rows that were deleted from the table, and load the new ones."""
        max_cached_id = int(self._ids[:, 0].max(initial=0))
        # Two queries: combined in one, the count and the maximum make SQLite read every row.
        max_stored_id = TopicEmbedding.objects.aggregate(max_id=Max("pk", default=0))["max_id"]
        if (TopicEmbedding.objects.count(), max_stored_id) == (len(self._ids), max_cached_id):
            return
        stored_ids = np.fromiter(TopicEmbedding.objects.values_list("pk", flat=True), np.int64)
        retained_indices = np.flatnonzero(np.isin(self._ids[:, 0], stored_ids))
        missing_ids = np.setdiff1d(stored_ids, self._ids[:, 0]).tolist()
        # Preallocated: after concatenating chunks, their memory is rarely returned to the OS.
        ids = np.empty((len(stored_ids), 2), np.int64)
        vectors = np.empty((len(stored_ids), TOPIC_VECTOR_SIZE), np.int8)
        row_count = len(retained_indices)
        ids[:row_count] = self._ids[retained_indices]
        # The default `mode="raise"` would buffer the output in a copy.
        self._vectors.take(retained_indices, axis=0, out=vectors[:row_count], mode="clip")
        for batch in batched(missing_ids, FETCH_BATCH_SIZE, strict=False):
            rows = TopicEmbedding.objects.filter(pk__in=batch).values_list("pk", "text", "vector")
            for embedding_id, text_id, vector_bytes in rows:
                ids[row_count] = embedding_id, text_id
                vectors[row_count] = np.frombuffer(vector_bytes, np.int8)
                row_count += 1
        self._ids, self._vectors = ids[:row_count], vectors[:row_count]


TOPIC_INDEX = TopicIndex()
