"""Builds a NumPy structured array of the lexical properties of each token in a document."""

import re
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from scoring.engine.core.document import CONTENT_POS, Document, memoize_on_instance
from scoring.engine.languages.english.word_frequency import (
    WORD_CACHE_SIZE,
    get_zipf_frequency,
    is_familiar,
    is_vocabulary_form,
)

ABSTRACT_SUFFIX_PATTERN = re.compile(r"(?:[st]ion|ment|ness|ity|[ae]nc[ey]|ism|ship)$")

# Maps each column to its `struct` format. For a non-alphabetic token, every column except `pos` is
# false or zero.
COLUMN_FORMATS = {
    "is_word": "?",
    "is_content": "?",
    "is_function": "?",
    "is_unfamiliar": "?",  # not on the Dale–Chall list; false for a proper noun
    "is_abstract": "?",
    "zipf": "d",  # the maximum of the surface form's and the lemma's Zipf frequency
    "form_zipf": "d",  # of the token's surface form
    "letter_count": "i",
    "pos": "5s",
}
ROW_STRUCT = Struct("=" + "".join(COLUMN_FORMATS.values()))
ROW_DTYPE = np.dtype(
    [(name, struct_format.replace("5s", "S5")) for name, struct_format in COLUMN_FORMATS.items()]
)


@memoize_on_instance
def get_token_table(document: Document) -> NDArray[np.void]:
    """Return an array of `ROW_DTYPE` with one row per token of `document`."""
    forms = map(attrgetter("text", "lemma", "pos"), document.tokens)
    return np.frombuffer(b"".join(starmap(_pack_row, forms)), ROW_DTYPE)


@lru_cache(WORD_CACHE_SIZE)
def _pack_row(text: str, lemma: str, pos: str) -> bytes:
    if not text.isalpha():
        return ROW_STRUCT.pack(*[0] * (len(COLUMN_FORMATS) - 1), pos.encode())
    is_vocabulary, is_content = is_vocabulary_form(text, pos), pos in CONTENT_POS
    return ROW_STRUCT.pack(
        True,
        is_content,
        is_vocabulary and not is_content,
        is_vocabulary and not is_familiar(text, lemma),
        ABSTRACT_SUFFIX_PATTERN.search(lemma),
        max(get_zipf_frequency(text), get_zipf_frequency(lemma)),
        get_zipf_frequency(text),
        len(text),
        pos.encode(),
    )
