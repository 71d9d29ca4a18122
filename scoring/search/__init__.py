"""Library search. It reads stored results only, and never parses or scores a text."""
