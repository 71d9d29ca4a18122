"""Converts files, URLs and pasted text to normalized records. Does not depend on Django."""
