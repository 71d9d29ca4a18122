"""The English readability paper's experiment: which features best predict a text's level."""
