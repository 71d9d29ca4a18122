"""Parses library texts in batches, and stores their features, spans and embeddings."""
