"""Names the rater of a file whose records name none, so that each file has its own rater."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from django.db import transaction

from annotation.models import Rater, RaterFile, Rating, School
from annotation.models.users import normalize_name

type RatingValues = set[tuple[str, float]]  # (text checksum, value)

MIN_NAME_PART_COUNT = 2


def get_default_rater_name(path: Path) -> str:
    """Return the name of the file `path`, preceded by that of its directory."""
    return next(_iter_candidate_names(path.resolve()))


@transaction.atomic
def assign_rater_name(path: Path, rating_values: RatingValues) -> str:
    """Return the rater name of the file `path`, whose unattributed ratings are `rating_values`.

    A new path is assigned its shortest suffix that does not belong to another file.
    """
    School.get_for_update()
    path = path.resolve()
    if rater_file := RaterFile.objects.filter(uri=path.as_uri()).first():
        return rater_file.rater.name
    name = next(name for name in _iter_candidate_names(path) if _is_available(name, rating_values))
    rater = Rater.objects.get_or_create_by_name(name)
    RaterFile.objects.update_or_create(rater=rater, defaults={"uri": path.as_uri()})
    return name


def _iter_candidate_names(path: Path) -> Iterator[str]:
    """Yield the suffixes of `path` by increasing length, then the whole path with a number."""
    for part_count in range(MIN_NAME_PART_COUNT, len(path.parts) + 1):
        yield Path(*path.parts[-part_count:]).as_posix()
    for number in count(2):
        yield f"{path.as_posix()} #{number}"


def _is_available(name: str, rating_values: RatingValues) -> bool:
    """Return whether the rater `name` is unused, or has the ratings of this same file.

    The rater's path is unknown if release 0.3.0 imported the file, and outdated if the file has
    moved. The ratings then identify the file, which may have gained or lost rows.
    """
    key = normalize_name(name)
    rater_file = RaterFile.objects.filter(rater__key=key).first()
    if rater_file and _is_existing_file(Path.from_uri(rater_file.uri)):
        return False
    ratings = Rating.objects.current().filter(rater__key=key)
    stored_values = set(ratings.values_list("text__checksum", "value"))
    return stored_values <= rating_values or rating_values <= stored_values


def _is_existing_file(path: Path) -> bool:
    """Return whether `path` is a file, or names an entry of an archive that exists."""
    return any(candidate.is_file() for candidate in (path, *path.parents))
