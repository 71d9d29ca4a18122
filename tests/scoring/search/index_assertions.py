"""Helpers that compare the search index with a full rebuild."""

from django.db.models import Count, Sum

from scoring.models import SearchIndexCount, SearchIndexEntry
from scoring.search.indexing import COUNT_KEY_FIELDS, rebuild_entries


def read_entries():
    return list(SearchIndexEntry.objects.order_by("pk").values())


def assert_index_is_current():
    """Assert that the counts and entries equal those of a rebuild, and return the entries."""
    entries = read_entries()
    stored_counts = SearchIndexCount.objects.values_list(*COUNT_KEY_FIELDS)
    expected_counts = SearchIndexEntry.objects.values_list(*COUNT_KEY_FIELDS)
    assert set(
        stored_counts.annotate(total_count=Sum("entry_count")).exclude(total_count=0)
    ) == set(expected_counts.annotate(total_count=Count("*")))
    rebuild_entries()
    assert entries == read_entries()
    return entries
