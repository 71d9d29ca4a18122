"""The Django app for texts, users and ratings. It never imports `scoring`."""
