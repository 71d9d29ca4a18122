"""Trains and evaluates models on the school's ratings."""
