"""PDF text extraction and layout analysis."""
