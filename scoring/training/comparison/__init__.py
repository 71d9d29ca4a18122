"""Compares a candidate model with the active model, with baselines, and with the raters."""
