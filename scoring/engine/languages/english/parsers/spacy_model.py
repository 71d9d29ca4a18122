"""Loads selected components of spaCy's English model, configured for speed."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import spacy
from spacy.attrs import IS_SPACE, LOWER, NORM, PREFIX, SHAPE, SUFFIX
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import NumpyOps, set_current_ops

FORM_CACHE_SIZE = 100_000
ALL_COMPONENTS = frozenset(
    {"vocab", "tokenizer", "tok2vec", "tagger", "parser", "senter", "attribute_ruler"}
    | {"lemmatizer", "ner"}
)
REQUIRED_ATTRIBUTES = (LOWER, NORM, PREFIX, SUFFIX, SHAPE, IS_SPACE)

# The model's tokenizer rules replace spaCy's defaults, so skip compiling the defaults.
BLANK_TOKENIZER = "levelshelf.BlankTokenizer.v1"
registry.tokenizers.register(
    BLANK_TOKENIZER, func=lambda: lambda nlp: Tokenizer(nlp.vocab, max_cache_size=FORM_CACHE_SIZE)
)


def load_components(
    model_directory: Path, components: Collection[str], vocab: Vocab | bool = True
) -> Language:
    """Load the pipeline in `model_directory` with only `components`.

    Pass an existing `vocab` to share it, or True to create one.
    """
    # NumPy's BLAS multiplies these small matrices much faster than spaCy's own BLIS.
    set_current_ops(NumpyOps(use_blis=False))
    nlp = spacy.load(
        model_directory,
        vocab=vocab,
        exclude=ALL_COMPONENTS.difference(components),
        config={"nlp.tokenizer": {"@tokenizers": BLANK_TOKENIZER}},
    )
    _drop_unused_attributes(nlp.vocab)
    return nlp


def _drop_unused_attributes(vocab: Any) -> None:
    """Remove the lexical attribute getters that are not in `REQUIRED_ATTRIBUTES`.

    By default, spaCy computes about a dozen more attributes for each new word, such as `LIKE_NUM`.
    """
    vocab.lex_attr_getters = {key: vocab.lex_attr_getters[key] for key in REQUIRED_ATTRIBUTES}
