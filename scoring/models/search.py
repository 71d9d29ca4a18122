"""The table that searches filter and count. `scoring.search.indexing` keeps it current."""

from bisect import bisect_right
from typing import Self

from django.db import models

from annotation.models import User
from annotation.models.texts import build_privacy_filter
from annotation.scales import SCALES, Level, Scale

# The difficulties at which a level of any scale starts. They divide difficulty into bins that each
# lie within one level on every scale. If they change, a migration must recompute `level_bin`.
BIN_EDGES = sorted(
    {scale.get_difficulty_range(level)[0] for scale in SCALES.values() for level in scale.levels}
)
NO_LEVEL_BIN = 0
BIN_COUNT = len(BIN_EDGES) + 1


def get_level_bin(difficulty: float | None) -> int:
    """Return the number of the bin that contains `difficulty`, or `NO_LEVEL_BIN` for None."""
    return NO_LEVEL_BIN if difficulty is None else bisect_right(BIN_EDGES, difficulty)


def get_bin_level(level_bin: int, scale: Scale) -> Level | None:
    """Return the level of `scale` that contains `level_bin`, or None for `NO_LEVEL_BIN`."""
    if level_bin == NO_LEVEL_BIN:
        return None
    edge = BIN_EDGES[level_bin - 1]
    return next(level for level in scale.levels if edge < scale.get_difficulty_range(level)[1])


class SearchIndexQuerySet[Model: SearchIndexRow](models.QuerySet[Model]):
    def visible_to(self, user: User) -> Self:
        """Return the rows for the texts that `user` may see."""
        return self.filter(build_privacy_filter(user))


class SearchIndexRow(models.Model):
    """The fields that every search filters or groups by."""

    partition = models.CharField(max_length=20)
    private_to = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", db_index=False
    )
    level_bin = models.PositiveSmallIntegerField()

    objects = SearchIndexQuerySet.as_manager()

    class Meta:
        abstract = True


class SearchIndexEntry(SearchIndexRow):
    """The searchable attributes of one text, copied into a narrow row. A deleted text has none."""

    # Not a OneToOneField: only an auto field becomes SQLite's rowid, which halves a join's cost.
    text_id = models.BigAutoField(primary_key=True)
    added_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    difficulty = models.FloatField(null=True)
    is_rated = models.BooleanField()
    word_count = models.PositiveIntegerField()
    pattern_mask = models.BigIntegerField()
    short_licence = models.TextField()

    class Meta:
        verbose_name_plural = "search index entries"
        indexes = [
            # Covers every filter, so counting by level needs neither the table nor a sort.
            # With `partition` first, SQLite would prefer this index to a lookup by primary key.
            models.Index(
                fields=[
                    "level_bin",
                    "partition",
                    "word_count",
                    "private_to",
                    "pattern_mask",
                    "is_rated",
                    "added_by",
                    "short_licence",
                ],
                name="search_entry_level_counts",
            ),
            models.Index(
                fields=["text_id"], condition=models.Q(is_rated=True), name="search_entry_rated"
            ),
        ]

    def __str__(self) -> str:
        return f"Search index entry of text {self.text_id}"


class SearchIndexCount(SearchIndexRow):
    """A partial count of the entries with the same `SearchIndexRow` fields.

    An unfiltered search reads these counts instead of scanning the entries. Concurrent writers add
    rows instead of waiting for each other, so readers must sum the rows.
    """

    entry_count = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.entry_count} entries in level bin {self.level_bin}"
