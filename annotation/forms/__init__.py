"""Forms for accounts, ratings, school settings and word lists."""
