"""Generates the rater names of anonymous exports, and recognizes them in imported files."""

import re
from collections import defaultdict
from collections.abc import Mapping
from hashlib import sha256

from django.db.models import Min

from annotation.models import Rating
from annotation.models.users import normalize_name

type RatingKey = tuple[str, str, float]  # (stored checksum, scale key, value)

PSEUDONYM_NUMBER_RANGE = range(10_000, 100_000)
PSEUDONYM_PATTERN = re.compile(r"Teacher \d+")
# Fewer identical ratings than this may be a coincidence.
MIN_IDENTICAL_RATING_COUNT = 4


def generate_pseudonyms() -> dict[int, str]:
    """Return a stable pseudonym by rater id. It reveals neither the name nor the join date.

    The number is a hash of the microsecond timestamp of the rater's first rating, which backups
    preserve and exports omit. On a collision, the rater with the earlier first rating keeps the
    number.
    """
    first_rating_times = Rating.objects.values_list("rater").annotate(first=Min("created_at"))
    rater_ids_by_number: dict[int, int] = {}
    for rater_id, first_rated_at in first_rating_times.order_by("first", "rater"):
        hash_value = int.from_bytes(sha256(f"{rater_id} {first_rated_at}".encode()).digest())
        number = PSEUDONYM_NUMBER_RANGE[hash_value % len(PSEUDONYM_NUMBER_RANGE)]
        while number in rater_ids_by_number:
            number += 1
        rater_ids_by_number[number] = rater_id
    return {rater_id: f"Teacher {number}" for number, rater_id in rater_ids_by_number.items()}


def is_pseudonym(name: str) -> bool:
    """Return whether `name` has the form of a pseudonym, from this or any other site."""
    return PSEUDONYM_PATTERN.fullmatch(name) is not None


def find_local_pseudonyms(keys_by_name: Mapping[str, set[RatingKey]]) -> set[str]:
    """Return the rater names of a file that are pseudonyms of this site's raters.

    `keys_by_name` holds the file's ratings by pseudonym. A name alone is not proof: another site
    can generate the same one, and a pseudonym changes when its rater's first rating is deleted.
    """
    if not keys_by_name:
        return set()
    rater_ids_by_key: dict[RatingKey, set[int]] = defaultdict(set)
    rows = Rating.objects.values_list("rater", "text__checksum", "scale", "value")
    for rater_id, checksum, scale_key, value in rows.iterator():
        rater_ids_by_key[checksum, scale_key, value].add(rater_id)
    confirmed_ids = {
        name: rater_id
        for rater_id, name in generate_pseudonyms().items()
        if any(rater_id in rater_ids_by_key.get(key, ()) for key in keys_by_name.get(name, ()))
    }
    # A name under which ratings are stored comes from an earlier import of another site's export.
    stored_names = set(Rating.objects.values_list("rater__key", flat=True).distinct())
    other_keys = {
        name: keys
        for name, keys in keys_by_name.items()
        if name not in confirmed_ids and normalize_name(name) not in stored_names
    }
    match_counts = _count_identical_ratings(other_keys, rater_ids_by_key, {*confirmed_ids.values()})
    match_count = sum(match_counts.values())
    is_mostly_identical = match_count >= max(
        MIN_IDENTICAL_RATING_COUNT, sum(map(len, other_keys.values())) / 2
    )
    return {*confirmed_ids, *(match_counts if confirmed_ids or is_mostly_identical else ())}


def _count_identical_ratings(
    keys_by_name: Mapping[str, set[RatingKey]],
    rater_ids_by_key: Mapping[RatingKey, set[int]],
    excluded_rater_ids: set[int],
) -> dict[str, int]:
    """Return each name's number of ratings of locally rated texts, if one rater gave them all."""
    rated_checksums = {checksum for checksum, *_ in rater_ids_by_key}
    counts = {}
    for name, keys in keys_by_name.items():
        id_sets = [rater_ids_by_key.get(key, set()) for key in keys if key[0] in rated_checksums]
        if id_sets and set.intersection(*id_sets) - excluded_rater_ids:
            counts[name] = len(id_sets)
    return counts
