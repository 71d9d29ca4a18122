"""The content of a text's report page, computed from its stored analysis."""
