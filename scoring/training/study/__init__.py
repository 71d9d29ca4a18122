"""Replicates the English readability paper's model comparison on a labelled file or on ratings."""
