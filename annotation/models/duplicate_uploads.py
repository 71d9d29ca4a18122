"""The model that records who else has uploaded a shared text."""

from django.db import models

from annotation.models.texts import Text
from annotation.models.users import User


class DuplicateUpload(models.Model):
    """`user` uploaded `text` when another user had already shared it, so no text was created."""

    text = models.ForeignKey(Text, models.CASCADE, related_name="duplicate_uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    is_private = models.BooleanField(help_text="Whether the user asked for a private text.")
    # The text that `user` received when the owner of `text` deleted it or made it private.
    copy = models.ForeignKey(Text, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["text", "user"], name="one_duplicate_upload")
        ]

    def __str__(self) -> str:
        return f"{self.user}: {self.text}"
