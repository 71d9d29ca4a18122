"""The stored forms of embeddings and of a model's arrays."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scoring.engine.core.features import FloatArray, ModelInput
from scoring.engine.encoder import VECTOR_SIZE, Vectors

# Stored models have a weight per dimension of these vectors. Changing the vectors requires a
# different count and a new model format.
VECTOR_COUNT = 3
EMBEDDING_SIZE = VECTOR_COUNT * VECTOR_SIZE
QUANTIZED_VECTOR_DTYPE = np.dtype([("scale", "<f4"), ("values", "i1", VECTOR_SIZE)])


def pack_embedding(vectors: Vectors) -> bytes:
    """Quantize each of `vectors` to int8 with its own scale, and return the bytes."""
    packed = np.zeros(VECTOR_COUNT, QUANTIZED_VECTOR_DTYPE)
    packed["scale"] = abs(vectors).max(axis=1).clip(min=1e-6) / 127
    packed["values"] = (vectors / packed["scale"][:, None]).round()
    return packed.tobytes()


def has_embedding(row: ModelInput) -> bool:
    """Return whether `row` has an embedding in the current format."""
    return len(row.embedding) == VECTOR_COUNT * QUANTIZED_VECTOR_DTYPE.itemsize


def build_embedding_matrix(rows: Sequence[ModelInput]) -> FloatArray:
    """Return the dequantized embedding of each of `rows`, or NaN where `has_embedding` is false."""
    row_indices = [index for index, row in enumerate(rows) if has_embedding(row)]
    packed = np.frombuffer(
        b"".join(rows[index].embedding for index in row_indices), QUANTIZED_VECTOR_DTYPE
    )
    matrix = np.full((len(rows), EMBEDDING_SIZE), np.nan)
    matrix[row_indices] = (packed["values"] * packed["scale"][:, None]).reshape(-1, EMBEDDING_SIZE)
    return matrix


def array_to_json(array: FloatArray, dtype: str = "<f8") -> dict[str, Any]:
    data = b64encode(array.astype(dtype).tobytes()).decode()
    return {"dtype": dtype, "shape": list(array.shape), "data": data}


def array_from_json(stored: Mapping[str, Any]) -> FloatArray:
    values = np.frombuffer(b64decode(stored["data"], validate=True), stored["dtype"])
    return values.reshape(stored["shape"]).astype(np.float64)
