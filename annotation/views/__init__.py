"""Views for accounts, blind rating, moderation and school settings."""
