"""The neural text encoder's interface and installation. Its libraries are imported lazily."""

from collections.abc import Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from scoring.engine.core.model_download import READ_TIMEOUT_SECONDS, install_directory

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL_DIRECTORY_NAME = f"minilm-{REVISION[:7]}"
ONNX_MODEL_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
CHECKSUMS = {
    ONNX_MODEL_FILE: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER_FILE: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
# Stored with analyses and models. Increment the suffix when the export or its vectors change.
ENCODER_ID = EXPORT_DIRECTORY_NAME = f"{MODEL_DIRECTORY_NAME}-export-2"
LOWER_LAYERS_FILE = "lower-layers.onnx"
TOKEN_EMBEDDINGS_FILE = "token-embeddings.npy"
INPUT_NAMES = ("input_ids", "attention_mask", "token_type_ids")
VECTOR_SIZE = TOPIC_VECTOR_SIZE = 384
MAX_CHUNK_TOKEN_COUNT = 126  # per inference call, excluding [CLS] and [SEP]

Vectors = NDArray[np.float32]


class WordInContext(NamedTuple):
    """A word, and the text on each side of it."""

    before: str
    word: str
    after: str


class Encoder(Hashable, Protocol):
    """A thread-safe text encoder. A text's vector never depends on the other texts in a call."""

    def embed_topics(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text. Texts on one topic have a high cosine similarity."""

    def embed_in_context(self, sentences: Sequence[str]) -> Vectors:
        """Return the mean contextual token vector of `sentences`, from the lower layers."""

    def embed_word_in_context(self, use: WordInContext) -> Vectors:
        """Return two unit vectors: the contextual one of `use.word`, and the topic of `use`."""

    def embed_words(self, words: Sequence[str]) -> Vectors:
        """Return a context-free unit vector for each word. This is a fast table lookup."""

    def compute_mean_word_vector(self, words: Sequence[str]) -> Vectors:
        """Return the mean of `embed_words(words)`."""


@cache
def install_encoder(models_directory: Path) -> None:
    """Install the model and its export in `models_directory` if they are missing or corrupt."""

    def build_export(temporary_directory: Path) -> Path:
        from scoring.engine.encoder.export import export_encoder  # noqa: PLC0415

        model_path = models_directory / MODEL_DIRECTORY_NAME / ONNX_MODEL_FILE
        return export_encoder(model_path, temporary_directory / EXPORT_DIRECTORY_NAME)

    install_directory(
        models_directory / MODEL_DIRECTORY_NAME,
        _download_encoder,
        f"the text encoder {REPOSITORY}",
        pinned_checksums=CHECKSUMS,
    )
    install_directory(
        models_directory / EXPORT_DIRECTORY_NAME, build_export, "the text encoder's exported layers"
    )


@cache
def load_encoder(models_directory: Path) -> Encoder:
    """Return the encoder, installing and loading it on the first call."""
    from scoring.engine.encoder.minilm import MiniLM  # noqa: PLC0415

    install_encoder(models_directory)
    return MiniLM(models_directory)


def _download_encoder(temporary_directory: Path) -> Path:
    from huggingface_hub import constants, hf_hub_download  # noqa: PLC0415

    # HF_HUB_ETAG_TIMEOUT overrides the `etag_timeout` argument, and a very large value of it
    # overflows the HTTP client's timeout.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, READ_TIMEOUT_SECONDS)
    directory = temporary_directory / MODEL_DIRECTORY_NAME
    for name in CHECKSUMS:
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=directory)
    return directory
