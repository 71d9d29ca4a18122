"""Adds texts to the library, edits them and purges deleted ones."""
