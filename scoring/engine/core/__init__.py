"""Language-independent types and utilities for parsing texts and computing features."""
