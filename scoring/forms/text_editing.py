"""The form that edits a text. It merges a submission with edits saved since it was rendered."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django import forms

from annotation.ingestion.apparatus.separation import separate_edited_text
from annotation.ingestion.errors import IngestionError
from annotation.ingestion.limits import check_text_length
from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import normalize_typed_text
from annotation.library.sources import load_or_find_source, load_source
from annotation.library.storage import parse_tag_names
from annotation.models import Text
from annotation.partitions import PARTITIONS, Partition
from scoring.forms.texts import METADATA_FIELD_NAMES, PARTITION_FIELD_NAME, TextMetadataForm

# The fields that `Text.revision` covers. They are merged as one unit.
CONTENT_FIELD_NAMES = ("text", PARTITION_FIELD_NAME)
FIELD_NAMES = (*METADATA_FIELD_NAMES, *CONTENT_FIELD_NAMES)

type FieldValues = Mapping[str, str]


class FieldConflict(NamedTuple):
    """The lines of one field that are only in its saved value, or only in its submitted value."""

    label: str
    saved_lines: list[str]
    submitted_lines: list[str]


class TextEdit(NamedTuple):
    """The result of a merge: the values to save, unless there are `conflicts`."""

    record: Record
    partition_key: str
    conflicts: list[FieldConflict]


class EditTextForm(TextMetadataForm):
    """Edits a text. The hidden fields identify its base: the state that the form was rendered for.

    A submission without them takes the current state as its base.
    """

    text = forms.CharField(widget=forms.Textarea({"rows": 20}))
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    # One digest for each of `FIELD_NAMES`. The values themselves would double the request size.
    digests = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, partitions_in_use: Sequence[Partition], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._add_partition_field(partitions_in_use)

    def clean_text(self) -> str:
        body: str = self.cleaned_data["text"]
        try:
            check_text_length(normalized_body := normalize_typed_text(body))
        except IngestionError as error:
            raise forms.ValidationError(str(error)) from error
        if not normalized_body:
            raise forms.ValidationError("There is no text left. To remove it, delete it instead.")
        return body

    def merge_into(self, text: Text) -> TextEdit:
        """Apply the fields that the user changed to the current values of `text`.

        A field conflicts if it has also changed in `text`, to another value. The form is rebased on
        `text`, so that it shows the merged values, and submitting it again saves them.
        """
        data = self.cleaned_data
        stored_values = get_initial_values(text)
        saved = _normalize_values(stored_values)
        submitted = _normalize_values(data)
        submitted[PARTITION_FIELD_NAME] = submitted[PARTITION_FIELD_NAME] or text.partition
        base_digests = data["digests"] or stored_values["digests"]
        edited_names = _find_changed_fields(submitted, base_digests)
        stale_names = _find_changed_fields(saved, base_digests)
        if data["revision"] not in (None, text.revision):
            stale_names.update(CONTENT_FIELD_NAMES)
        changes = {name: submitted[name] for name in edited_names if submitted[name] != saved[name]}
        merged = {**stored_values, **changes}
        conflicting_names = stale_names.intersection(changes)
        if conflicting_names.intersection(CONTENT_FIELD_NAMES):
            conflicting_names.update(
                name for name in CONTENT_FIELD_NAMES if saved[name] != submitted[name]
            )
        self.data = merged
        metadata = {name: merged[name] for name in METADATA_FIELD_NAMES}
        record = Record(text.body, source=load_source(text), **metadata)
        if "text" in changes:
            source = separate_edited_text(changes["text"], load_or_find_source(text))
            record = record.with_source(source)
        return TextEdit(
            record,
            merged[PARTITION_FIELD_NAME],
            [
                self._describe_conflict(name, saved[name], submitted[name])
                for name in self.fields
                if name in conflicting_names
            ],
        )

    def _describe_conflict(self, name: str, saved: str, submitted: str) -> FieldConflict:
        if name == PARTITION_FIELD_NAME:
            saved, submitted = PARTITIONS[saved].name, PARTITIONS[submitted].name
        return FieldConflict(
            str(self[name].label),
            _subtract_lines(saved, submitted),
            _subtract_lines(submitted, saved),
        )


def get_initial_values(text: Text) -> dict[str, Any]:
    """Return the value of every field of an `EditTextForm` for `text`."""
    values = {name: getattr(text, name) for name in METADATA_FIELD_NAMES}
    values["tags"] = ", ".join(str(tag) for tag in text.tags.all())
    values |= {"text": (load_source(text) or text).body, PARTITION_FIELD_NAME: text.partition}
    digests = ",".join(map(_compute_digest, _normalize_values(values).values()))
    return {**values, "revision": text.revision, "digests": digests}


def _normalize_values(values: FieldValues) -> dict[str, str]:
    """Return the `FIELD_NAMES` of `values`, in a form that a browser's round trip preserves."""
    normalized = {name: normalize_typed_text(values.get(name, "")) for name in FIELD_NAMES}
    normalized |= {name: " ".join(normalized[name].split()) for name in METADATA_FIELD_NAMES}
    normalized["tags"] = ", ".join(sorted(parse_tag_names(normalized["tags"])))
    return normalized


def _find_changed_fields(values: FieldValues, digests: str) -> set[str]:
    """Return the names of the normalized `values` that do not match `digests`."""
    digests_by_name = dict(zip(FIELD_NAMES, digests.split(","), strict=False))
    return {
        name for name in FIELD_NAMES if _compute_digest(values[name]) != digests_by_name.get(name)
    }


def _compute_digest(value: str) -> str:
    return hashlib.blake2b(value.encode(), digest_size=8).hexdigest()


def _subtract_lines(value: str, other_value: str) -> list[str]:
    """Return the non-empty lines of `value` that are not lines of `other_value`."""
    other_lines = {"", *other_value.splitlines()}
    return [line for line in value.splitlines() if line not in other_lines]
