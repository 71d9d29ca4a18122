"""Imports a file of ratings, in the request or from an upload item."""

from datetime import datetime

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.datastructures import MultiValueDict

from annotation.ingestion.errors import IngestionError
from annotation.models import User
from annotation.ratings.import_history import open_import
from scoring.forms.imports import RatingsImportForm
from scoring.library.add_texts import AddRecordsResult, add_records
from scoring.models import UploadItem
from scoring.uploads.storage import read_source


def validate_ratings_item(item: UploadItem) -> RatingsImportForm:
    """Return the valid form that was stored as `item`, or raise `IngestionError`."""
    file = SimpleUploadedFile(item.name, read_source(item))
    form = RatingsImportForm([], item.upload.options, MultiValueDict({"file": [file]}))
    if not form.is_valid():
        raise IngestionError("\n".join(map(str, next(iter(form.errors.values())))))
    return form


def store_ratings(
    form: RatingsImportForm, user: User, resume_since: datetime | None = None
) -> AddRecordsResult:
    """Import the records of the valid `form`. See `open_import` for `resume_since`."""
    data = form.cleaned_data
    with open_import(data["name"], user, resume_since) as rating_import:
        return add_records(
            data["records"],
            data["labels"],
            scale=data["scale"],
            added_by=user,
            rating_import=rating_import,
        )
