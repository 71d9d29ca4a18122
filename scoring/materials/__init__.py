"""Printable teaching materials generated from a text's class report."""
