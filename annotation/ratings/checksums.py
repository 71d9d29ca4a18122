"""Resolves the texts of a file to the checksums under which their ratings are stored."""

from collections.abc import Iterable, Sequence
from itertools import batched

from django.db.models import Q

from annotation.ingestion.records import Record
from annotation.ingestion.text.normalization import compute_checksum, compute_wording_checksum
from annotation.models import Rating, Text, User
from annotation.models.texts import SHARED

CHECKSUMS_PER_QUERY = 500


def match_whole_texts(records: Sequence[Record], user: User | None = None) -> list[Record]:
    """Return `records`, with the apparatus kept in each whose whole text is already a stored body.

    Such a record then matches that text and its ratings, instead of adding its passage again. Only
    shared texts and the private texts of `user` are searched.
    """
    checksums_by_source = {
        source: compute_checksum(source.body)
        for source in {record.source for record in records}
        if source
    }
    texts = Text.objects.visible_to(user) if user else Text.objects.shared()
    stored_checksums = {
        checksum
        for batch in batched(checksums_by_source.values(), CHECKSUMS_PER_QUERY, strict=False)
        for checksum in texts.filter(checksum__in=batch).values_list("checksum", flat=True)
    }
    return [
        record.keep_apparatus()
        if record.source and checksums_by_source[record.source] in stored_checksums
        else record
        for record in records
    ]


def resolve_checksums(bodies: Iterable[str]) -> dict[str, str]:
    """Return the stored checksum of each of `bodies`, by body.

    It is the wording checksum if a shared or rated text has it, and otherwise the ordinary one.
    """
    wording_checksums = {body: compute_wording_checksum(body) for body in set(bodies)}
    if not wording_checksums:
        return {}
    texts = Text.objects.filter(SHARED | Q(pk__in=Rating.objects.values("text")))
    stored_checksums = set(texts.values_list("checksum", flat=True))
    return {
        body: checksum if checksum in stored_checksums else compute_checksum(body)
        for body, checksum in wording_checksums.items()
    }
