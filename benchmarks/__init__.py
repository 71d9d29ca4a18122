"""Accuracy, speed and load benchmarks, which produce the figures in docs/measurements.md."""
