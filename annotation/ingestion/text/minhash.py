"""Detects near-duplicate texts, such as a copy with a few words edited or a heading added.

A shingle is a sequence of `SHINGLE_WORD_COUNT` consecutive words. MinHash keys are stored in the
database, so the output of `compute_minhash_keys` must never change.
"""

import hashlib
import re
from itertools import islice
from zlib import crc32

MINHASH_KEY_COUNT = 8
SHINGLE_WORD_COUNT = 4
# Texts that share a smaller fraction of their shingles are treated as quotations, not duplicates.
SHINGLE_OVERLAP_THRESHOLD = 0.6
# Hyphens, apostrophes and stress marks vary with the extraction method, so they are removed rather
# than treated as word boundaries.
INTRAWORD_MARK_PATTERN = re.compile("[-'’ʼ\u0300\u0301]")
WORD_PATTERN = re.compile(r"\w+")


def compute_minhash_keys(text: str) -> tuple[int, ...]:
    """Return up to `MINHASH_KEY_COUNT` signed 64-bit keys for `text`.

    Shingle hashes are partitioned into bins, and each key is derived from the two lowest hashes in
    a bin. Two texts with Jaccard similarity s agree on each key with probability s², so
    near-duplicates almost always share a key.
    """
    bins: list[list[int]] = [[] for _ in range(MINHASH_KEY_COUNT)]
    for shingle_hash in _hash_shingles(text):
        bins[(shingle_hash >> 16) % MINHASH_KEY_COUNT].append(shingle_hash)
    return tuple(
        _compute_key(sorted(shingle_hashes)[:2]) for shingle_hashes in bins if shingle_hashes
    )


def are_near_duplicates(first_text: str, second_text: str) -> bool:
    """Return whether the texts share over `SHINGLE_OVERLAP_THRESHOLD` of each one's shingles."""
    first_shingles = _hash_shingles(first_text)
    second_shingles = _hash_shingles(second_text)
    shared_count = len(first_shingles & second_shingles)
    return shared_count > SHINGLE_OVERLAP_THRESHOLD * max(len(first_shingles), len(second_shingles))


def _hash_shingles(text: str) -> set[int]:
    """Return the CRC-32 of every sequence of `SHINGLE_WORD_COUNT` consecutive words in `text`.

    The built-in `hash` is unsuitable, because it differs between processes.
    """
    normalized_text = INTRAWORD_MARK_PATTERN.sub("", text.lower().replace("ё", "е"))
    words = " ".join(WORD_PATTERN.findall(normalized_text)).encode().split()
    shingles = zip(
        *(islice(words, offset, None) for offset in range(SHINGLE_WORD_COUNT)), strict=False
    )
    return {crc32(b" ".join(shingle)) for shingle in shingles}


def _compute_key(shingle_hashes: list[int]) -> int:
    digest = hashlib.blake2b(repr(shingle_hashes).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
