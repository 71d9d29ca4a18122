"""The difficulty model: its data, fitting, cross-validation, prediction and serialization."""
