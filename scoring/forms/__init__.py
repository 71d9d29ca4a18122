"""Forms for adding, editing, importing, searching and displaying texts."""
