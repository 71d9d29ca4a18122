"""Management commands for ratings, and the base class of all commands."""
