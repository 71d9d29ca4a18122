"""Form helpers for selecting a level and reading an uploaded file."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import MAX_UPLOAD_BYTES
from annotation.scales import Scale


class LevelField(forms.TypedChoiceField):
    """Selects a level of `scale` by name.

    If `blank_label` is given, the field is optional and has an empty choice with that label.
    """

    def __init__(self, scale: Scale, *, blank_label: str | None = None, **kwargs: Any) -> None:
        choices = [(level.name, level.name) for level in scale.levels]
        super().__init__(
            choices=[("", blank_label), *choices] if blank_label else choices,
            coerce=scale.find_level,
            empty_value=None,
            required=not blank_label,
            **kwargs,
        )


def read_upload(upload: UploadedFile[bytes], max_bytes: int = MAX_UPLOAD_BYTES) -> bytes:
    """Return the content of `upload`, or raise `IngestionError` if it exceeds `max_bytes`."""
    if (upload.size or 0) > max_bytes:
        raise IngestionError(f"This file is over the limit of {max_bytes >> 20} MB.")
    return upload.read()
