"""Separates the reading passage of a document from its apparatus, such as questions."""
