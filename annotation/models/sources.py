"""The model for the whole of a text that has apparatus."""

from django.db import models

from annotation.models.texts import Text


class TextSource(models.Model):
    """The stored form of a `SourceText`. `Text.body` is its reading passage."""

    text = models.OneToOneField(Text, models.CASCADE, primary_key=True, related_name="source")
    spans = models.JSONField(help_text="[start, end, kind, is_kept] for each span of apparatus.")
    body = models.TextField()

    def __str__(self) -> str:
        return str(self.text)
