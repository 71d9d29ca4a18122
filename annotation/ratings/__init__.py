"""Assignment, storage, aggregation, import and export of ratings."""
