"""Tests that NumPy inference produces the same output as spaCy."""

import numpy as np
import pytest
import spacy

from scoring.engine.languages.english.parsers.install import SPACY_DIRECTORY_NAME, install_spacy
from scoring.engine.languages.english.parsers.numpy_inference import (
    ContextEncoder,
    Tagger,
    TransitionAnnotator,
)
from scoring.engine.languages.english.parsers.spacy_model import ALL_COMPONENTS, load_components

TEXTS = [
    "Yes",
    "Dr. Okafor didn't pay the £4.50 fare to St. Albans, cos the bus had left by 9 a.m.",
    "What did they say the colour of the well-known boat was? Nobody in Lagos knew. " * 40,
    "See https://example.org/a-b :) or don't!",
]


@pytest.fixture(scope="module")
def model_directory(models_dir):
    install_spacy(models_dir)
    return models_dir / SPACY_DIRECTORY_NAME


def test_numpy_inference_matches_spacy(model_directory):
    expected_docs = list(
        spacy.load(model_directory, enable=["tok2vec", "tagger", "parser", "ner"]).pipe(TEXTS)
    )
    nlp = load_components(model_directory, ALL_COMPONENTS)
    docs = list(map(nlp.make_doc, TEXTS))

    vectors = ContextEncoder(nlp.get_pipe("tok2vec"))(docs)
    TransitionAnnotator(nlp.get_pipe("parser")).annotate_docs(docs, vectors)
    TransitionAnnotator(nlp.get_pipe("ner")).annotate_docs(
        docs, ContextEncoder(nlp.get_pipe("ner"))(docs)
    )

    assert np.allclose(vectors, np.concatenate([doc.tensor for doc in expected_docs]), atol=1e-4)
    assert Tagger(nlp.get_pipe("tagger"))(vectors) == [
        token.tag_ for doc in expected_docs for token in doc
    ]
    columns = ["ORTH", "HEAD", "DEP", "ENT_TYPE"]
    assert [doc.to_array(columns).tolist() for doc in docs] == [
        doc.to_array(columns).tolist() for doc in expected_docs
    ]
