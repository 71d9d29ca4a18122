"""Computes fold groups: the sets of texts that cross-validation never splits.

Two texts are in one fold group if they have the same `group` or are near-duplicates, directly or
through other texts. `Text.group` is not changed, so a corrected file can still replace it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from django.db.models import Q

from annotation.ingestion.records import Record
from annotation.ingestion.text.minhash import are_near_duplicates, compute_minhash_keys
from annotation.models import MinHashKey, Text
from annotation.models.texts import TextQuerySet
from annotation.partitions import Partition

# A text is compared with this many earlier texts per MinHash key, which keeps the cost linear.
MAX_CANDIDATE_COUNT = 3
BODY_CACHE_SIZE = 256


def load_fold_groups(
    partition: Partition, labelled_texts: TextQuerySet | None = None
) -> dict[int, str]:
    """Return the fold group of each labelled text and of the other texts of its `group`, by id.

    Deleted and private texts are included, because a model may have been trained on them.
    `labelled_texts` defaults to the rated texts of `partition`.
    """
    if labelled_texts is None:
        labelled_texts = Text.objects.rated_in(partition)
    texts = Text.objects.filter(
        Q(pk__in=labelled_texts.values("pk"))
        | Q(partition=partition.key, group__in=labelled_texts.exclude(group="").values("group"))
    )

    @lru_cache(BODY_CACHE_SIZE)
    def load_body(text_id: int) -> str:
        return Text.objects.filter(pk=text_id).values_list("body", flat=True).first() or ""

    groups = dict(texts.values_list("pk", "group"))
    keys = MinHashKey.objects.filter(text__in=texts).order_by("text").values_list("text", "key")
    return _merge_groups(groups, [row for row in keys if row[0] in groups], load_body)


def compute_fold_groups(records: Sequence[Record]) -> list[str]:
    """Return the fold group of each of `records`."""
    groups = {index: record.group for index, record in enumerate(records)}
    keys = ((index, key) for index in groups for key in compute_minhash_keys(records[index].text))
    return list(_merge_groups(groups, keys, lambda index: records[index].text).values())


def _merge_groups(
    groups: Mapping[int, str],
    minhash_keys: Iterable[tuple[int, int]],
    get_body: Callable[[int], str],
) -> dict[int, str]:
    """Return `groups` with the groups of near-duplicates merged, by text id.

    `minhash_keys` holds (text id, key) pairs. A text with no group and no near-duplicate keeps "".
    """
    # A `group` never contains a newline, so a generated name cannot collide with one.
    names = {text_id: group or f"\nduplicates-{text_id}" for text_id, group in groups.items()}
    parents: dict[str, str] = {}

    def find_root(name: str) -> str:
        while (parent := parents.get(name, name)) != name:
            parents[name] = parents[parent]
            name = parent
        return name

    text_ids_by_key: dict[int, list[int]] = defaultdict(list)
    for text_id, key in minhash_keys:
        for candidate_id in text_ids_by_key[key][-MAX_CANDIDATE_COUNT:]:
            root, candidate_root = find_root(names[text_id]), find_root(names[candidate_id])
            if root != candidate_root and are_near_duplicates(
                get_body(text_id), get_body(candidate_id)
            ):
                parents[root] = parents[candidate_root] = candidate_root
        text_ids_by_key[key].append(text_id)
    return {
        text_id: find_root(name) if name in parents else groups[text_id]
        for text_id, name in names.items()
    }
