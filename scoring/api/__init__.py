"""The JSON API. To keep command startup fast, django-ninja is imported only through `urls`."""
