"""Custom template libraries."""
