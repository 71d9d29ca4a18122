"""Finds the words and phrases of a parsed English text in the lexicon."""
