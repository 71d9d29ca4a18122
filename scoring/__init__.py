"""The Django app that analyses, scores and searches texts, and trains the models."""
