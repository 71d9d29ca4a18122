"""Single-file backups, which any later version can restore on SQLite or PostgreSQL."""
