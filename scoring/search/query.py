"""The parameters of a library search, and the queries that count and list its matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from django.db.models import Count, F, Q, QuerySet
from django.db.models.lookups import GreaterThan
from numpy.typing import NDArray

from annotation.models import Tag, User
from annotation.models.texts import MAX_INDEXED_LICENCE_LENGTH
from annotation.partitions import Partition
from annotation.ratings.blindness import find_hidden_text_ids
from annotation.scales import Level
from scoring.models.search import (
    BIN_COUNT,
    NO_LEVEL_BIN,
    SearchIndexCount,
    SearchIndexEntry,
    get_bin_level,
)
from scoring.search import full_text, vector_index
from scoring.search.full_text import KeywordQuery
from scoring.search.planner import configure_planner

type IdArray = NDArray[np.int64]

# Ranking reads every candidate text. The remaining matches follow unranked, newest first.
MAX_RANKED_COUNT = 1000
MAX_TOPIC_MATCH_COUNT = 2000
MIN_TOPIC_SIMILARITY = 0.22


@dataclass(frozen=True)
class Search:
    """One search of `partition` by `user`. An empty or zero field applies no filter.

    A text whose level is hidden from `user` is counted and filtered as a text without a level.
    """

    user: User
    partition: Partition
    levels: Sequence[Level] = ()  # consecutive; if empty, texts without a level also match
    query: KeywordQuery = field(default_factory=KeywordQuery)
    topic: str = ""
    min_word_count: int | None = None
    max_word_count: int | None = None
    pattern_mask: int = 0
    tag: str = ""
    licence: str = ""
    rated_only: bool = False
    own_texts_only: bool = False

    @cached_property
    def counts_by_level(self) -> Counter[Level | None]:
        """The number of matches at each level, ignoring the `levels` filter."""
        counts = Counter[Level | None]()
        for level_bin, count in self._count_by_bin():
            counts[get_bin_level(level_bin, self.partition.scale)] += count
        return counts

    @property
    def total_count(self) -> int:
        """The number of matches at the requested levels."""
        return sum(self.counts_by_level[level] for level in self.levels or self.counts_by_level)

    def find_nearest_level(self) -> Level | None:
        """Return the non-empty level nearest to the middle of `levels`; the lower one in a tie."""
        if not self.levels:
            return None
        middle_number = (self.levels[0].number + self.levels[-1].number) / 2
        non_empty_levels = [
            level for level in self.partition.scale.levels if self.counts_by_level[level]
        ]
        return min(
            non_empty_levels, key=lambda level: abs(level.number - middle_number), default=None
        )

    def get_text_ids(self, start: int, stop: int) -> list[int]:
        """Return the matching ids from index `start` to `stop`.

        The order is by relevance if there is a `query` or `topic`, and otherwise newest first.
        """
        stop = min(stop, self.total_count)
        if start >= stop:
            return []
        if self.query or self.topic:
            text_ids: list[int] = self._sort_by_relevance()[start:stop].tolist()
            return text_ids
        return self._fetch_newest_ids(start, stop)

    def _count_by_bin(self) -> Iterable[tuple[int, int]]:
        """Return pairs of a level bin and a number of matches in it. A bin may occur repeatedly."""
        if self.query or self.topic:
            return enumerate(np.bincount(self._matches[:, 1]).tolist())
        counts = list(self._count_entries_by_bin())
        hidden_entries = self._entries.filter(pk__in=self._hidden_text_ids)
        for level_bin in hidden_entries.values_list("level_bin", flat=True):
            counts += [(level_bin, -1), (NO_LEVEL_BIN, 1)]
        return counts

    def _count_entries_by_bin(self) -> Iterable[tuple[int, int]]:
        """Return pairs of a stored level bin, hidden or not, and a number of `_entries` in it."""
        if any(self._iter_conditions()):
            with configure_planner():
                return list(self._entries.values_list("level_bin").annotate(match_count=Count("*")))
        counts = SearchIndexCount.objects.visible_to(self.user).filter(partition=self.partition.key)
        return counts.values_list("level_bin", "entry_count")

    def _fetch_newest_ids(self, start: int, stop: int) -> list[int]:
        """Return a slice of the ids at the requested levels, in descending order."""
        entries = self._entries
        if self.levels:
            # Filter by `difficulty`: a filter on `level_bin` makes SQLite use its index, then sort.
            min_difficulty, _ = self.partition.scale.get_difficulty_range(self.levels[0])
            _, max_difficulty = self.partition.scale.get_difficulty_range(self.levels[-1])
            entries = entries.filter(difficulty__gte=min_difficulty, difficulty__lt=max_difficulty)
            entries = entries.exclude(pk__in=self._hidden_text_ids)
        text_ids = entries.values_list("pk", flat=True)
        # OFFSET reads the rows that it skips, so start from the nearer end.
        if start > self.total_count - stop:
            ascending_slice = slice(self.total_count - stop, self.total_count - start)
            return list(text_ids.order_by("pk")[ascending_slice])[::-1]
        return list(text_ids.order_by("-pk")[start:stop])

    def _sort_by_relevance(self) -> IdArray:
        """Return the ids of the keyword or topic matches at the requested levels, best first."""
        text_ids, level_bins = self._matches.T
        if self.levels:
            scale = self.partition.scale
            is_requested = [
                get_bin_level(level_bin, scale) in self.levels for level_bin in range(BIN_COUNT)
            ]
            text_ids = text_ids[np.take(is_requested, level_bins)]
        if self.topic or not self.query.has_non_stop_word:
            return np.asarray(text_ids)
        ranked_ids = np.array(self._rank_candidates(text_ids), np.int64)
        return np.concatenate([ranked_ids, text_ids[~np.isin(text_ids, ranked_ids)]])

    def _rank_candidates(self, text_ids: IdArray) -> list[int]:
        """Rank the first `MAX_RANKED_COUNT` of `text_ids`, and up to as many title matches."""
        candidate_ids = text_ids[:MAX_RANKED_COUNT]
        if len(text_ids) > MAX_RANKED_COUNT:
            has_title_match = np.isin(
                text_ids, full_text.find_matching_ids(self.query, in_title=True)
            )
            candidate_ids = np.union1d(candidate_ids, text_ids[has_title_match][:MAX_RANKED_COUNT])
        return full_text.rank_matches(self.query, candidate_ids.tolist())

    @cached_property
    def _hidden_text_ids(self) -> list[int]:
        return list(find_hidden_text_ids(self.user.rater_id))

    @cached_property
    def _matches(self) -> NDArray[np.int64]:
        """A row of `text_id` and `level_bin` for each keyword or topic match, at any level.

        The order is by similarity to `topic`, or else newest first. The counts and the page both
        come from these rows, so that the expensive match runs once.
        """
        if self.topic:
            matches = self._find_topic_matches()
        else:
            matches = full_text.find_matching_entries(self.query, self._entries)
        matches[np.isin(matches[:, 0], self._hidden_text_ids), 1] = NO_LEVEL_BIN
        return matches

    def _find_topic_matches(self) -> NDArray[np.int64]:
        """Return a row of `text_id` and `level_bin` for each topic match, most similar first."""
        vector = vector_index.embed_topic_query(self.topic)
        nearest_ids = np.array(
            vector_index.TOPIC_INDEX.find_nearest_ids(
                vector, MIN_TOPIC_SIMILARITY, MAX_TOPIC_MATCH_COUNT
            )
        )
        if self.query:
            nearest_ids = nearest_ids[np.isin(nearest_ids, full_text.find_matching_ids(self.query))]
        text_ids = nearest_ids.tolist()
        level_bins = dict(self._entries.filter(pk__in=text_ids).values_list("pk", "level_bin"))
        rows = [(text_id, level_bins[text_id]) for text_id in text_ids if text_id in level_bins]
        return np.array(rows, np.int64).reshape(-1, 2)

    @property
    def _entries(self) -> QuerySet[SearchIndexEntry]:
        """The visible entries that meet every condition except the levels, keywords and topic."""
        visible_entries = SearchIndexEntry.objects.visible_to(self.user)
        return visible_entries.filter(*self._iter_conditions(), partition=self.partition.key)

    def _iter_conditions(self) -> Iterator[Q]:
        """Yield a condition on `SearchIndexEntry` for each attribute filter that is set."""
        if self.min_word_count:
            yield Q(word_count__gte=self.min_word_count)
        if self.max_word_count:
            yield Q(word_count__lte=self.max_word_count)
        if self.pattern_mask:
            yield Q(GreaterThan(F("pattern_mask").bitand(self.pattern_mask), 0))
        if self.tag:
            yield Q(pk__in=Tag.objects.filter(name=self.tag).values("text"))
        if self.licence:
            yield Q(short_licence=self.licence[:MAX_INDEXED_LICENCE_LENGTH])
        if self.rated_only:
            yield Q(is_rated=True)
        if self.own_texts_only:
            yield Q(added_by=self.user)
