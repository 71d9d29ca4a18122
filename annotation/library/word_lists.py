"""Stores the school's word lists and word corrections, and merges them for lookup."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import count

from annotation.library.word_keys import make_word_key
from annotation.models import User, WordCorrection, WordList
from annotation.partitions import PARTITIONS, Partition
from annotation.scales import Level

type WordListVersions = tuple[tuple[int, datetime], ...]  # (id, updated_at)


@dataclass(frozen=True)
class SchoolVocabulary:
    """The school's word difficulties in one partition. Requests share an instance."""

    difficulties: Mapping[str, float]  # by `make_word_key`
    corrected_keys: frozenset[str]

    def get_difficulty(self, headword: str, *spellings: str) -> float | None:
        """Return the difficulty of `headword`, or else of the first listed of `spellings`.

        A correction applies only to its headword: one for the noun "saw" does not affect "see".
        """
        if (key := make_word_key(headword)) in self.difficulties:
            return self.difficulties[key]
        for key in map(make_word_key, spellings):
            if key in self.difficulties and key not in self.corrected_keys:
                return self.difficulties[key]
        return None

    def is_corrected(self, headword: str) -> bool:
        return make_word_key(headword) in self.corrected_keys

    @cached_property
    def phrase_keys(self) -> frozenset[str]:
        """The keys of the multi-word entries, including hyphenated ones."""
        return frozenset(key for key in self.difficulties if " " in key)


def get_school_vocabulary(partition: Partition) -> SchoolVocabulary:
    """Return the merged word lists of `partition`, overridden by its corrections.

    This runs two queries. The lists are reloaded only after one is added, replaced or deleted.
    """
    word_lists = WordList.objects.filter(partition=partition.key).order_by("pk")
    corrections = WordCorrection.objects.filter(partition=partition.key).order_by("key")
    return _build_vocabulary(
        tuple(word_lists.values_list("pk", "updated_at")),
        tuple(corrections.values_list("key", "difficulty")),
    )


@lru_cache(len(PARTITIONS))
def _build_vocabulary(
    versions: WordListVersions, corrections: tuple[tuple[str, float], ...]
) -> SchoolVocabulary:
    difficulties = _merge_word_lists(versions) | dict(corrections)
    return SchoolVocabulary(difficulties, frozenset(key for key, _ in corrections))


@lru_cache(len(PARTITIONS))
def _merge_word_lists(versions: WordListVersions) -> dict[str, float]:
    """Return the lowest difficulty of each key. Lists store their entries as spelled."""
    difficulties: dict[str, float] = {}
    word_lists = WordList.objects.filter(pk__in=[list_id for list_id, _ in versions])
    for entries in word_lists.values_list("difficulties", flat=True):
        for word, difficulty in entries.items():
            if key := make_word_key(word):
                difficulties[key] = min(difficulty, difficulties.get(key, difficulty))
    return difficulties


def create_word_list(
    partition: Partition, name: str, difficulties: Mapping[str, float]
) -> WordList | None:
    """Create and return a word list, or return None if `partition` has one called `name`."""
    word_list, is_created = WordList.objects.get_or_create(
        partition=partition.key, name=name, defaults=_build_list_fields(difficulties)
    )
    return word_list if is_created else None


def create_numbered_word_list(
    partition: Partition, name: str, difficulties: Mapping[str, float]
) -> WordList:
    """Create a word list called "`name` (N)", with the lowest unused N from 2."""
    word_lists = (create_word_list(partition, f"{name} ({n})", difficulties) for n in count(2))
    return next(filter(None, word_lists))


def replace_word_list(
    partition: Partition, name: str, difficulties: Mapping[str, float]
) -> WordList:
    """Replace the entries of the word list called `name`, creating it if it does not exist."""
    return WordList.objects.update_or_create(
        partition=partition.key, name=name, defaults=_build_list_fields(difficulties)
    )[0]


def _build_list_fields(difficulties: Mapping[str, float]) -> dict[str, object]:
    return {"word_count": len(difficulties), "difficulties": difficulties}


def set_word_correction(partition: Partition, word: str, level: Level, user: User) -> None:
    """Set the school's `level` for the headword or phrase `word`.

    This is a single upsert, so of two concurrent calls the later one applies.
    """
    correction = WordCorrection(
        partition=partition.key,
        key=make_word_key(word),
        word=word,
        difficulty=partition.scale.to_difficulty(level.value),
        corrected_by=user,
    )
    WordCorrection.objects.bulk_create(
        [correction],
        update_conflicts=True,
        unique_fields=["partition", "key"],
        update_fields=["word", "difficulty", "corrected_by", "corrected_at"],
    )


def delete_word_correction(partition: Partition, word: str) -> None:
    """Delete the school's correction for `word`, if there is one."""
    WordCorrection.objects.filter(partition=partition.key, key=make_word_key(word)).delete()
