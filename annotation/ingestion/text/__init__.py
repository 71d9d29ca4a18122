"""Text decoding, normalization and duplicate detection."""
