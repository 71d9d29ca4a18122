"""Tests the MiniLM encoder, its export, and the embeddings computed with it."""

import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

from scoring.engine.encoder import (
    EXPORT_DIRECTORY_NAME,
    MODEL_DIRECTORY_NAME,
    load_encoder,
)
from scoring.engine.languages.english.embedding import CONTEXT_WORD_COUNT, embed_documents
from scoring.engine.ml.dataset import Example
from scoring.engine.ml.serialization import build_embedding_matrix, pack_embedding
from tests.support.factories import SAMPLE_TEXTS


@pytest.fixture(scope="module")
def encoder(models_dir):
    return load_encoder(models_dir)


@pytest.fixture(scope="module")
def unexported_models_directory(encoder, models_dir, tmp_path_factory):
    """A models directory with the downloaded model only, so `load_encoder` must export it."""
    directory = tmp_path_factory.mktemp("models")
    (directory / MODEL_DIRECTORY_NAME).symlink_to(models_dir / MODEL_DIRECTORY_NAME)
    return directory


def test_embed_topics_returns_batch_independent_unit_vectors_similar_by_topic(encoder):
    texts = ["Kittens and puppies", "Looking after a pet", "Interest rates", ""]
    kittens_vector, pet_care_vector, finance_vector, _ = vectors = encoder.embed_topics(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, rtol=1e-5)
    assert kittens_vector @ pet_care_vector > kittens_vector @ finance_vector + 0.2
    np.testing.assert_array_equal(encoder.embed_topics(texts[1:2])[0], pet_care_vector)


def test_embed_in_context_depends_on_word_order(unexported_models_directory):
    encoder = load_encoder(unexported_models_directory)
    vector, reordered_vector, other_vector = (
        encoder.embed_in_context([text])
        for text in ("The dog bit the man.", "The man bit the dog.", "Interest rates fell.")
    )
    assert 0 < np.linalg.norm(vector - reordered_vector) < np.linalg.norm(vector - other_vector) / 2


def test_exported_files_have_default_permissions(unexported_models_directory, tmp_path):
    reference_path = tmp_path / "reference"
    reference_path.touch()
    load_encoder(unexported_models_directory)
    modes = {
        path.stat().st_mode
        for path in (unexported_models_directory / EXPORT_DIRECTORY_NAME).iterdir()
    }
    assert modes == {reference_path.stat().st_mode}


def test_embed_documents_samples_long_text(encoder, parse_text, monkeypatch):
    embed_in_context = mock.Mock(wraps=encoder.embed_in_context)
    monkeypatch.setattr(encoder, "embed_in_context", embed_in_context)
    embed_documents([parse_text("\n".join(SAMPLE_TEXTS))], encoder)
    sentences = [sentence for call in embed_in_context.call_args_list for sentence in call.args[0]]
    assert CONTEXT_WORD_COUNT <= len(" ".join(sentences).split()) + 5 < CONTEXT_WORD_COUNT + 60


def test_embed_documents_discounts_on_topic_hard_words(encoder, parse_text):
    easy_sentence = "We saw a house, a dog, a table and a friend."
    endings = "There was lava, magma and a volcano.", "There was lava, remorse and a tariff."
    (on_topic, _), (off_topic, _) = embed_documents(
        [parse_text(f"{easy_sentence} {ending}") for ending in endings], encoder
    )
    assert (
        on_topic["off_topic_nouns_lexicon_above_A2"] < off_topic["off_topic_nouns_lexicon_above_A2"]
    )


def test_build_embedding_matrix_unpacks_current_format_and_gives_nan_otherwise():
    vectors = np.random.default_rng(0).normal(size=(3, 384))
    embeddings = [memoryview(pack_embedding(vectors)), b"", b"outdated"]
    unpacked, *invalid_rows = build_embedding_matrix(
        [Example("", {}, 0, embedding=embedding) for embedding in embeddings]
    )
    np.testing.assert_allclose(unpacked, vectors.ravel(), atol=0.02)
    assert np.isnan(invalid_rows).all()


def test_embed_topics_imports_no_heavy_library(encoder, models_dir):
    script = (
        "import pathlib, sys; from scoring.engine.encoder import load_encoder;"
        "load_encoder(pathlib.Path(sys.argv[1])).embed_topics(['cats']); print(*sys.modules)"
    )
    imported_modules = subprocess.check_output(
        [sys.executable, "-c", script, models_dir], text=True
    )
    assert not {"spacy", "sklearn", "torch", "onnx", "huggingface_hub"} & set(
        imported_modules.split()
    )
