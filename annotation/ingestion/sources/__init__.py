"""Sources of records other than files: URLs and the bundled sample texts."""
