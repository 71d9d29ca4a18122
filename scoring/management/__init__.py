"""Management commands for scoring and training, and their shared helpers."""
