"""The exception that ingestion raises for invalid input."""


class IngestionError(Exception):
    """The input cannot be read. The message is shown to the user who supplied it."""
