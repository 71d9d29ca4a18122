"""Selects the texts of a comparison from its query string, and accepts a pasted text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django import forms

from annotation.ingestion.errors import IngestionError
from annotation.ingestion.records import make_record
from annotation.models import School, Text, User
from annotation.partitions import ENGLISH_PARTITION, Partition

MAX_COMPARED_TEXT_COUNT = 6
# Bounds the query. It allows a page of search results, appended to a full comparison.
MAX_REQUESTED_TEXT_COUNT = 30
TEXT_ID_PATTERN = re.compile(r"[0-9]{1,18}")


class TextSelection(NamedTuple):
    """The requested texts, divided into those to compare and those omitted for each reason."""

    partition: Partition
    texts: list[Text]
    unavailable_count: int  # deleted, private to another user, or nonexistent
    other_partition_texts: list[Text]
    excess_texts: list[Text]


def parse_text_ids(values: Iterable[str]) -> list[int]:
    """Return the distinct ids in `values`, in order, ignoring any value that is not an id."""
    text_ids = dict.fromkeys(int(value) for value in values if TEXT_ID_PATTERN.fullmatch(value))
    return list(text_ids)[:MAX_REQUESTED_TEXT_COUNT]


def select_texts(user: User, text_ids: Sequence[int]) -> TextSelection:
    """Load the texts `text_ids` that `user` may see.

    The last one, which is the most recently added, determines the partition.
    """
    texts_by_id = (
        Text.objects.visible_to(user)
        .select_related("analysis", "score")
        .defer("analysis__features", "analysis__embedding")
        .in_bulk(text_ids)
    )
    texts = [texts_by_id[text_id] for text_id in text_ids if text_id in texts_by_id]
    partition_key = texts[-1].partition if texts else ENGLISH_PARTITION.key
    partition_texts = [text for text in texts if text.partition == partition_key]
    return TextSelection(
        partition=School.get_current().get_partition(partition_key),
        texts=partition_texts[:MAX_COMPARED_TEXT_COUNT],
        unavailable_count=len(text_ids) - len(texts),
        other_partition_texts=[text for text in texts if text.partition != partition_key],
        excess_texts=partition_texts[MAX_COMPARED_TEXT_COUNT:],
    )


class PastedTextForm(forms.Form):
    """A text to add to the library and the comparison. `cleaned_data["record"]` holds it."""

    text = forms.CharField(label="Paste a text", widget=forms.Textarea({"rows": 6}))
    title = forms.CharField(required=False, max_length=500)
    is_private = forms.BooleanField(
        label="Keep it private",
        required=False,
        initial=True,
        help_text="It is saved in your library. Colleagues do not see a private text, "
        "even with a link to this page.",
    )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            try:
                data["record"] = make_record({"text": data["text"], "title": data["title"]})
            except IngestionError as error:
                raise forms.ValidationError(str(error)) from error
            if not data["record"].text:
                raise forms.ValidationError("There is no text here. Paste one.")
        return data
