"""Exports the parts of MiniLM that scoring uses: the token embeddings and the two lower layers.

The lower layers carry the most information about style, and each further layer adds the same cost.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import to_array
from onnx.utils import extract_model

from scoring.engine.encoder import INPUT_NAMES, LOWER_LAYERS_FILE, TOKEN_EMBEDDINGS_FILE

# The names of tensors in the published model.
SECOND_LAYER_OUTPUT = "/encoder/layer.1/output/LayerNorm/Add_1_output_0"
TOKEN_TABLE = "embeddings.word_embeddings.weight_quantized"
TOKEN_TABLE_ZERO_POINT = "embeddings.word_embeddings.weight_zero_point"


def export_encoder(model_path: Path, output_directory: Path) -> Path:
    """Create and return `output_directory`, with the files exported from `model_path`."""
    output_directory.mkdir()
    layers_path = output_directory / LOWER_LAYERS_FILE
    # The checker requires an output shape, which the published model gives only for its last layer.
    extract_model(model_path, layers_path, [*INPUT_NAMES], [SECOND_LAYER_OUTPUT], check_model=False)
    tensors = {tensor.name: to_array(tensor) for tensor in onnx.load(layers_path).graph.initializer}
    # Word vectors are normalized to unit length, so the table's scale is not needed.
    token_table = tensors[TOKEN_TABLE].astype(np.int16) - tensors[TOKEN_TABLE_ZERO_POINT]
    np.save(output_directory / TOKEN_EMBEDDINGS_FILE, token_table.astype(np.int8))
    return output_directory
