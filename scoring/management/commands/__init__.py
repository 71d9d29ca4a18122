"""Commands that import and score texts, and train and evaluate models."""
