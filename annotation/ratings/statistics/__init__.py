"""Inter-rater statistics on NumPy arrays, with no dependency on Django."""
