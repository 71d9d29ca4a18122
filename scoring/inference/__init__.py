"""Selects the active model and the analysis pipeline, and scores texts with them."""
