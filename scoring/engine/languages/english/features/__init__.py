"""English text features: one module per feature family, and a catalogue of all features."""
