"""Storage, deduplication and visibility of texts, and storage of word lists."""
