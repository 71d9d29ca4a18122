"""The `agreement` and `export` commands."""
