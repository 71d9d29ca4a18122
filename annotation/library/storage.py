"""Stores records as texts, deduplicated by checksum and `Partition` (language and axis)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_wording_checksum
from annotation.library.deduplication import group_near_duplicates, is_generated_group
from annotation.library.sources import create_sources
from annotation.models import Flag, MinHashKey, Rater, School, Tag, Text, User
from annotation.models.texts import TextQuerySet
from annotation.models.tracking import lock_texts
from annotation.partitions import Partition
from annotation.ratings.consensus import set_moderated_difficulty
from annotation.ratings.labels import Label
from annotation.ratings.storage import SavedRatingCounts, import_ratings, make_rating

# A shorter text has too little content to rate, and a rater would not read a longer one.
MIN_RATEABLE_WORD_COUNT = 25
MAX_RATEABLE_WORD_COUNT = 10_000
METADATA_FIELDS = ("group", "collection", "author", "url", "licence", "publisher_difficulty")
MAX_TAG_LENGTH = 60


class IncomingText(NamedTuple):
    """A record to be stored, with its deduplication key and its optional rating."""

    record: Record
    checksum: str
    partition: Partition
    label: Label | None = None

    @property
    def has_level(self) -> bool:
        return self.label is not None or self.record.moderated_difficulty is not None


class StoredTexts(NamedTuple):
    texts: list[Text]  # one per incoming text; a duplicate maps to the existing text
    created: list[Text]
    regrouped_count: int  # the number of existing texts whose `group` was replaced


def store_texts(
    incoming_texts: Sequence[IncomingText], added_by: User | None, is_private: bool
) -> StoredTexts:
    """Create a text for each item of `incoming_texts` that is not already stored.

    A duplicate fills in the metadata that the existing text lacks, and replaces its `group`. A
    text is private if `is_private` or its record says so. Call inside a transaction.
    """
    School.get_for_update()
    # Ratings are shared with the whole school, so they are never attached to a private text.
    has_labels = any(incoming.has_level for incoming in incoming_texts)
    keys, texts_by_key = _match_existing_texts(incoming_texts, None if has_labels else added_by)
    lock_texts([text.pk for text in texts_by_key.values()])
    created_texts, sources, updated_texts_by_key, texts_with_tags = [], [], {}, []
    groups_by_key: dict[tuple[str, str], str] = {}
    for key, (record, *_) in zip(keys, incoming_texts, strict=True):
        is_text_private = is_private or record.is_private
        if key not in texts_by_key:
            texts_by_key[key] = _make_text(*key, record, added_by, is_text_private)
            created_texts.append(texts_by_key[key])
            sources.append(record.source)
        text = texts_by_key[key]
        if not _can_add_metadata(added_by, is_text_private, text):
            continue
        if _fill_missing_metadata(text, record) and text.pk:
            updated_texts_by_key[key] = text
        texts_with_tags.append((text, record.tags))
        if record.group or record.has_group_field:
            groups_by_key[key] = groups_by_key.get(key) or record.group
    Text.objects.bulk_create(created_texts)
    create_sources(zip(created_texts, sources, strict=True))
    Text.objects.bulk_update(updated_texts_by_key.values(), METADATA_FIELDS)
    add_tags(texts_with_tags)
    regrouped_count = _replace_groups(
        {texts_by_key[key]: group for key, group in groups_by_key.items()}
    )
    group_near_duplicates([text for text in created_texts if text.is_shared])
    return StoredTexts([texts_by_key[key] for key in keys], created_texts, regrouped_count)


def _replace_groups(groups_by_text: Mapping[Text, str]) -> int:
    """Give each text its group in `groups_by_text`, and return the number that changed.

    An empty group does not replace a generated one.
    """
    previous_groups = {
        text: text.group
        for text, group in groups_by_text.items()
        if group != text.group and (group or not is_generated_group(text.group))
    }
    for text in previous_groups:
        text.group = groups_by_text[text]
    Text.objects.bulk_update(previous_groups, ["group"])
    # A cleared group may have come from a near-duplicate, in which case it is inherited again.
    if cleared_texts := [text for text in previous_groups if text.is_shared and not text.group]:
        MinHashKey.objects.filter(text__in=cleared_texts).delete()
        group_near_duplicates(cleared_texts)
    return sum(text.group != group for text, group in previous_groups.items())


def _match_existing_texts(
    incoming_texts: Sequence[IncomingText], user: User | None
) -> tuple[list[tuple[str, str]], dict[tuple[str, str], Text]]:
    """Return the key of each of `incoming_texts`, and the stored texts by key.

    A text that is stored under its wording checksum is the closer match, so it takes precedence.
    If a record with a level shares its checksum with a record of other wording, each wording gets
    its own key, so that a rating stays attached to the wording that was rated.
    """
    keys = [(incoming.checksum, incoming.partition.key) for incoming in incoming_texts]
    wording_keys = [
        (compute_wording_checksum(incoming.record.text), incoming.partition.key)
        for incoming in incoming_texts
    ]
    texts_by_key = _find_existing_texts([*keys, *wording_keys], user)
    wording_keys_by_key = defaultdict(set)
    for key, wording_key in zip(keys, wording_keys, strict=True):
        wording_keys_by_key[key].add(wording_key)
    ambiguous_keys = {
        key
        for key, incoming in zip(keys, incoming_texts, strict=True)
        if incoming.has_level and len(wording_keys_by_key[key]) > 1
    }
    # An ambiguous key belongs to the wording of its stored text, or else to the first new wording.
    wording_checksums_by_key = {
        key: compute_wording_checksum(texts_by_key[key].body)
        for key in ambiguous_keys & texts_by_key.keys()
    }
    matched_keys = []
    for key, wording_key in zip(keys, wording_keys, strict=True):
        wording_checksum, _ = wording_key
        uses_wording_key = wording_key in texts_by_key or (
            key in ambiguous_keys
            and wording_checksums_by_key.setdefault(key, wording_checksum) != wording_checksum
        )
        matched_keys.append(wording_key if uses_wording_key else key)
    return matched_keys, texts_by_key


def _find_existing_texts(
    keys: Sequence[tuple[str, str]], user: User | None
) -> dict[tuple[str, str], Text]:
    """Return the stored texts by (checksum, partition key), for the checksums in `keys`.

    Only shared texts and the private texts of `user` are searched. A private text takes precedence.
    """
    matches = Text.objects.filter(checksum__in={checksum for checksum, _ in keys}).defer("body")
    private_matches = (
        matches.filter(deleted_at=None, private_to__isnull=False, private_to=user) if user else ()
    )
    return {(text.checksum, text.partition): text for text in (*matches.shared(), *private_matches)}


def store_labels(texts: Sequence[Text], labels: Sequence[Label | None]) -> SavedRatingCounts:
    """Import each label as a rating of the text at the same index, skipping None."""
    rater_names = sorted({label.rater for label in labels if label})
    raters_by_name = {name: Rater.objects.get_or_create_by_name(name) for name in rater_names}
    ratings = [
        make_rating(
            text.pk, raters_by_name[label.rater], label.scale, label.value, is_blind=label.is_blind
        )
        for text, label in zip(texts, labels, strict=True)
        if label
    ]
    return import_ratings(ratings)


def store_moderation(texts: Sequence[Text], records: Sequence[Record]) -> None:
    """Give each text the moderated difficulty of the record at the same index, unless it has one.

    An old export therefore never reverts a later moderation.
    """
    difficulties = {
        text.pk: record.moderated_difficulty
        for text, record in zip(texts, records, strict=True)
        if record.moderated_difficulty is not None
    }
    for text in Text.objects.filter(pk__in=difficulties, moderated_difficulty=None).only("pk"):
        set_moderated_difficulty(text, difficulties[text.pk])


def is_rateable(word_count: int) -> bool:
    return MIN_RATEABLE_WORD_COUNT <= word_count <= MAX_RATEABLE_WORD_COUNT


def parse_tag_names(tag_string: str) -> set[str]:
    """Return the normalized tag names in `tag_string`, split at commas and semicolons."""
    names = (" ".join(name.casefold().split()).lstrip("#") for name in re.split("[,;]", tag_string))
    return {name[:MAX_TAG_LENGTH] for name in names if name}


def add_tags(texts_with_tags: Iterable[tuple[Text, str]]) -> None:
    """Add tags from (text, tag string) pairs, ignoring those that already exist."""
    tags = [
        Tag(text=text, name=name)
        for text, tag_string in texts_with_tags
        for name in parse_tag_names(tag_string)
    ]
    Tag.objects.bulk_create(tags, ignore_conflicts=True)


def set_collection_open(partition: Partition, collection: str, is_open: bool) -> int:
    """Open or close the texts of `collection` for rating, and return the number changed."""
    texts = Text.objects.shared().filter(
        partition=partition.key, collection=collection, open_for_rating=not is_open
    )
    return open_for_rating(texts) if is_open else texts.update(open_for_rating=False)


def open_for_rating(texts: TextQuerySet) -> int:
    """Open `texts` for rating, and return the number opened.

    Anchors (the example texts of levels), texts of unrateable length and texts withdrawn after a
    flag are never opened.
    """
    return (
        texts.filter(word_count__range=(MIN_RATEABLE_WORD_COUNT, MAX_RATEABLE_WORD_COUNT))
        .filter(anchored_guides=None)
        .exclude(assignments__flag__resolution=Flag.Resolution.WITHDRAWN)
        .update(open_for_rating=True)
    )


def _make_text(
    checksum: str, partition_key: str, record: Record, added_by: User | None, is_private: bool
) -> Text:
    """Return an unsaved text for `record`, without the `METADATA_FIELDS`."""
    if is_private and added_by is None:
        raise ValueError("added_by must not be None for a private text")
    word_count = len(record.text.split())
    return Text(
        checksum=checksum,
        partition=partition_key,
        word_count=word_count,
        open_for_rating=is_rateable(word_count),
        added_by=added_by,
        private_to=added_by if is_private else None,
        source_id=str(record.id),
        title=record.display_title,
        body=record.text,
    )


def _can_add_metadata(user: User | None, is_private: bool, text: Text) -> bool:
    """Return whether `user` may add metadata and tags to `text`.

    A private upload never changes a shared text, and a teacher never changes another user's text.
    """
    if is_private and text.is_shared:
        return False
    return user is None or user.is_admin or text.added_by_id == user.pk


def _fill_missing_metadata(text: Text, record: Record) -> bool:
    """Copy metadata from `record` to the empty fields of `text`. Return whether any changed."""
    missing_fields = [
        name for name in METADATA_FIELDS if getattr(record, name) and not getattr(text, name)
    ]
    for name in missing_fields:
        setattr(text, name, getattr(record, name))
    return bool(missing_fields)
