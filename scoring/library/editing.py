"""Edits a text, ensuring that a human label stays attached to the wording that was rated."""

from copy import copy
from typing import NamedTuple

from django.db import transaction
from django.db.models import prefetch_related_objects

from annotation.ingestion.records import Record
from annotation.ingestion.text.minhash import are_near_duplicates
from annotation.ingestion.text.normalization import compute_wording_checksum
from annotation.library.deduplication import VERSION_GROUP_PREFIX
from annotation.library.sources import replace_source
from annotation.library.storage import add_tags, is_rateable
from annotation.library.visibility import save_unique_text
from annotation.models import Flag, School, Text, User
from annotation.partitions import Partition, detect_language
from annotation.ratings.assignment import reset_assignments
from scoring.jobs.dispatch import enqueue_analysis
from scoring.library.add_texts import requeue_analysis
from scoring.library.uploader_copies import create_copies
from scoring.models import Analysis, Score, TextSpans, TopicEmbedding
from scoring.search.full_text import index_texts, remove_texts_from_index


class UpdateTextResult(NamedTuple):
    """The id of the saved text. `is_original` is False if the edit created a new version."""

    text_id: int
    is_original: bool


@transaction.atomic
def update_text(
    text_id: int, record: Record, partition: Partition, editor: User
) -> UpdateTextResult:
    """Update the text `text_id` from `record`, or add `record` as a new version of it.

    A version is added if the wording or the partition changes and the text has a human label.
    If it has none, it is changed in place, and its other uploaders get a copy of the original.
    """
    school = School.get_for_update()
    text = Text.objects.select_for_update().get(pk=text_id)
    if partition.key == text.partition and record.text != text.body:
        partition = _detect_partition_change(text, record, school) or partition
    is_content_changed = partition.key != text.partition or (
        compute_wording_checksum(record.text) != compute_wording_checksum(text.body)
    )
    if is_content_changed and has_human_label(text):
        return UpdateTextResult(_add_version(text, record, partition, editor).pk, is_original=False)
    original = copy(text)
    prefetch_related_objects([original], "tags", "level_exposures", "source")
    if is_content_changed:
        reset_assignments(text, partition)
        was_rateable = is_rateable(text.word_count) and not text.analysis.rejection_reason
        is_withdrawn = was_rateable and not text.open_for_rating
        text.open_for_rating = is_rateable(len(record.text.split())) and not is_withdrawn
    if is_content_changed or record.text != text.body:
        text.revision += 1
        _invalidate_analysis(text)
        # The text stays open for rating, so an admin must still decide whether it is suitable.
        Flag.objects.filter(assignment__text=text, resolution="", reason=Flag.Reason.BROKEN).update(
            resolution=Flag.Resolution.DISMISSED
        )
    elif record.display_title != text.title:
        requeue_analysis(text)  # The topic embedding includes the title.
    text.tags.all().delete()
    remove_texts_from_index([text.pk])
    _save_record(text, record, partition)
    if is_content_changed:
        create_copies(original, school)
    return UpdateTextResult(text.pk, is_original=True)


@transaction.atomic
def correct_text_in_place(text_id: int, revision: int, body: str) -> None:
    """Replace the body of the text `text_id` without adding a version, so it keeps its labels.

    Only for repairing damaged characters. Nothing changes if the text is no longer at `revision`.
    """
    School.get_for_update()
    text = Text.objects.select_for_update().filter(pk=text_id, revision=revision).first()
    if text is None:
        return
    text.body = body
    text.word_count = len(body.split())
    text.revision += 1
    save_unique_text(text)
    remove_texts_from_index([text.pk])
    index_texts([text])
    _invalidate_analysis(text)


def has_human_label(text: Text) -> bool:
    """Return whether `text` has a rating or a difficulty from people, or is a guide's anchor."""
    return (
        text.teacher_difficulty is not None
        or text.publisher_difficulty is not None
        or text.ratings.exists()
        or text.anchored_guides.exists()
    )


def _detect_partition_change(text: Text, record: Record, school: School) -> Partition | None:
    """Return the school's partition for `record` if its wording replaces the language of `text`."""
    language = detect_language(record)
    if language in (text.language, detect_language(Record(text.body))):
        return None
    return Partition(language, school.get_scale(language))


def _add_version(text: Text, record: Record, partition: Partition, editor: User) -> Text:
    """Add and return `record` as a new text in the same group as `text`.

    A correction replaces `text` in the rating queue, and resolves its flags. An edit is a
    correction if `text` is flagged, or if it keeps the partition and most of the wording.
    """
    text.group = text.group or VERSION_GROUP_PREFIX + text.checksum[:12]
    unresolved_flags = Flag.objects.filter(assignment__text=text, resolution="")
    is_flagged = unresolved_flags.update(resolution=Flag.Resolution.WITHDRAWN) > 0
    if is_flagged or (
        partition.key == text.partition and are_near_duplicates(record.text, text.body)
    ):
        text.open_for_rating = False
    text.save(update_fields=["group", "open_for_rating"])
    version = Text(
        group=text.group,
        collection=text.collection,
        added_by=editor,
        private_to=text.private_to,
        open_for_rating=is_rateable(len(record.text.split())),
    )
    _save_record(version, record, partition)
    Analysis.objects.create(text=version, is_urgent=True)
    enqueue_analysis()
    return version


def _save_record(text: Text, record: Record, partition: Partition) -> None:
    """Save `text` with the editable fields of `record`, and add its tags and full-text row."""
    text.partition = partition.key
    text.body = record.text
    text.word_count = len(record.text.split())
    text.title = record.display_title
    text.author = record.author
    text.url = record.url
    text.licence = record.licence
    save_unique_text(text)
    replace_source(text, record.source)
    add_tags([(text, record.tags)])
    index_texts([text])


def _invalidate_analysis(text: Text) -> None:
    """Delete the analysis results of `text`, and requeue its analysis."""
    requeue_analysis(text)
    Analysis.objects.filter(text=text).update(
        word_count=0, sentence_count=0, rejection_reason="", features={}
    )
    for model in (Score, TextSpans, TopicEmbedding):
        model.objects.filter(text=text).delete()
