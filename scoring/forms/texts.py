"""The form that adds texts, and the metadata fields that it shares with the edit form."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotation.ingestion.readers.registry import DOCUMENT_FORMAT_LABELS
from annotation.ingestion.text.normalization import normalize_line
from annotation.partitions import ENGLISH, PARTITIONS, Partition
from scoring.library.uploads import TextOptions

MAX_FILE_COUNT = 200
METADATA_FIELD_NAMES = ("title", "author", "url", "licence", "tags")
# The public name of the field that selects a `Partition` (one language on one difficulty axis).
PARTITION_FIELD_NAME = "shelf"


class MultipleFileInput(forms.FileInput):
    allow_multiple_selected = True


class MultipleFileField(forms.Field):
    """Validates only the number of files. A file's errors are reported in its `UploadItem`."""

    widget = MultipleFileInput

    def validate(self, value: Sequence[UploadedFile[bytes]]) -> None:
        if len(value or ()) > MAX_FILE_COUNT:
            raise forms.ValidationError(
                f"Choose up to {MAX_FILE_COUNT} files, or put them in a ZIP."
            )


class TextMetadataForm(forms.Form):
    """The metadata fields that the add and edit forms share."""

    title = forms.CharField(required=False, max_length=500)
    author = forms.CharField(required=False, max_length=2000)
    url = forms.CharField(label="Source", required=False, max_length=2000)
    licence = forms.CharField(required=False, max_length=20_000)
    tags = forms.CharField(required=False, max_length=2000, help_text="Separated by commas.")

    def get_metadata_fields(self) -> list[forms.BoundField]:
        field_names = (*METADATA_FIELD_NAMES, PARTITION_FIELD_NAME)
        return [self[name] for name in field_names if name in self.fields]

    def _add_partition_field(
        self, partitions_in_use: Sequence[Partition], blank_label: str = ""
    ) -> None:
        """Add a field that lists every partition, unless all of `partitions_in_use` are English.

        If `blank_label` is set, the choices start with an empty one that has this label.
        """
        if any(partition.language is not ENGLISH for partition in partitions_in_use):
            choices = [(key, partition.name) for key, partition in PARTITIONS.items()]
            if blank_label:
                choices.insert(0, ("", blank_label))
            self.fields[PARTITION_FIELD_NAME] = forms.ChoiceField(
                label="Language", choices=choices, required=False
            )


class AddTextsForm(TextMetadataForm):
    """Accepts any combination of a pasted text, files and a URL."""

    text = forms.CharField(
        label="Paste a text", required=False, widget=forms.Textarea({"rows": 9, "autofocus": True})
    )
    file = MultipleFileField(
        label="Or drop files here",
        required=False,
        help_text=f"{DOCUMENT_FORMAT_LABELS}; a CSV, XLSX or JSONL of texts; or a ZIP of them. "
        "Up to 25 MB each. Photos and scans must be in English.",
    )
    address = forms.CharField(
        label="Or give a web address",
        required=False,
        help_text="Only the article is kept.",
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://"}),
    )
    by_chapter = forms.BooleanField(
        label="Split books into chapters",
        required=False,
        help_text="Each chapter of a file becomes a text, with its own level.",
    )
    is_private = forms.BooleanField(
        label="Keep it private",
        required=False,
        help_text="For a draft or an exam. Otherwise your colleagues can find it and rate it.",
    )

    def __init__(self, partitions_in_use: Sequence[Partition], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["title"].help_text = "For one text. Several keep their own."
        self._add_partition_field(partitions_in_use, blank_label="Detect it")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors and not (data["text"] or data["file"] or data["address"]):
            raise forms.ValidationError("There is no text here. Paste one, or choose a file.")
        return data

    @property
    def text_options(self) -> TextOptions:
        data = self.cleaned_data
        return TextOptions(
            **{name: normalize_line(data[name]) for name in METADATA_FIELD_NAMES},
            shelf=data.get(PARTITION_FIELD_NAME, ""),
            is_private=data["is_private"],
            by_chapter=data["by_chapter"],
        )
