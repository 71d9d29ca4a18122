"""English support: parsers, features, grammar patterns and word lists."""
