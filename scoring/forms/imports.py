"""Forms that import a file: the OneStopEnglish archive, or a table of ratings."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.text import capfirst

from annotation.common.form_fields import read_upload
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.files import read_records
from annotation.ingestion.readers.onestopenglish import (
    ARCHIVE_URL,
    MAX_ARCHIVE_BYTES,
    read_corpus_archive,
)
from annotation.ingestion.readers.registry import IMAGE_SUFFIXES
from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import normalize_line
from annotation.partitions import LANGUAGES, SupportedLanguage
from annotation.ratings.imports import prepare_import, would_replace_unattributed_ratings
from annotation.scales import SCALES

DUPLICATE_FILENAME_MESSAGE = (
    "Nothing was imported. An earlier file of this name gave other levels to some of these texts. "
    "If this is another teacher’s file, type her name. If it is a correction, type “{}”."
)


class CollectionForm(forms.Form):
    """Accepts the OneStopEnglish ZIP file. The cleaned `archive` is its list of records."""

    archive_url = ARCHIVE_URL
    archive = forms.FileField(
        label="The collection as a ZIP file", widget=forms.FileInput({"accept": ".zip"})
    )

    def clean_archive(self) -> list[Record]:
        try:
            return read_corpus_archive(read_upload(self.cleaned_data["archive"], MAX_ARCHIVE_BYTES))
        except IngestionError as error:
            raise forms.ValidationError(str(error)) from error


class RatingsImportForm(forms.Form):
    """Accepts a file of ratings.

    `cleaned_data` holds `name`, `scale` and a `PreparedImport`'s fields.
    """

    file = forms.FileField()
    rater = forms.CharField(
        label="Whose ratings",
        help_text="For rows that name no rater. If it is empty, the file’s name stands in.",
        required=False,
        max_length=150,
    )

    def __init__(
        self, languages_in_use: Iterable[SupportedLanguage], *args: Any, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        # A bound form accepts every scale: the file may be the first in a new language.
        languages = LANGUAGES.values() if self.is_bound else languages_in_use
        choices = {
            scale.key: capfirst(scale.name) for language in languages for scale in language.scales
        }
        self.fields["scale"] = forms.ChoiceField(
            label="Scale",
            help_text="For the numbers in a “value” column.",
            choices={"": "Work it out from the file", **choices},
            required=False,
        )

    def clean_file(self) -> UploadedFile[bytes]:
        """Reject the formats that may need OCR, whose text this page cannot show for checking."""
        upload: UploadedFile[bytes] = self.cleaned_data["file"]
        if (upload.name or "").lower().endswith((".pdf", *IMAGE_SUFFIXES)):
            raise forms.ValidationError(
                "A PDF or a picture holds no ratings. Add it under “Level a text”."
            )
        return upload

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        upload, scale = self.cleaned_data["file"], SCALES.get(self.cleaned_data["scale"])
        rater_name = normalize_line(self.cleaned_data["rater"])
        try:
            records = read_records(upload.name, read_upload(upload))
            prepared_import = prepare_import(records, scale, rater_name or upload.name)
        except IngestionError as error:
            raise forms.ValidationError(f"Nothing was imported.\n{error}") from error
        if not rater_name and would_replace_unattributed_ratings(prepared_import):
            raise forms.ValidationError({"rater": DUPLICATE_FILENAME_MESSAGE.format(upload.name)})
        prepared_import.warnings.extend(record.warning for record in records if record.warning)
        return {"name": upload.name, "scale": scale, **prepared_import._asdict()}
