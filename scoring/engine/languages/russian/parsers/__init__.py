"""The Russian parsers. They share sentences, tokens and lemmas, and differ in tags and arcs."""
