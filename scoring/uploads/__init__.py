"""Stores uploaded files in the database, and reads them in a worker."""
