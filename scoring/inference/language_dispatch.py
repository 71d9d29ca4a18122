"""Processes a mixed list of records one language at a time, preserving their order."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from annotation.ingestion.records import Record
from annotation.partitions import SupportedLanguage, detect_language


def map_by_language[Result](
    process_records: Callable[[Sequence[Record], SupportedLanguage], Iterator[Result]],
    records: Sequence[Record],
) -> Iterator[Result]:
    """Return a result for each of `records`, in order.

    `process_records` is called once per language, and must yield one result per record.
    """
    languages = [detect_language(record) for record in records]
    records_by_language = defaultdict(list)
    for record, language in zip(records, languages, strict=True):
        records_by_language[language].append(record)
    results_by_language = {
        language: process_records(language_records, language)
        for language, language_records in records_by_language.items()
    }
    return (next(results_by_language[language]) for language in languages)
