"""Full-text search, including the SQL that differs between SQLite and PostgreSQL.

Words are stemmed in Python before indexing and querying, so both databases match the same texts.
"""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation.models import Text
from scoring.engine.stems import extract_stems
from scoring.models.search import BIN_COUNT, SearchIndexEntry
from scoring.search.planner import configure_planner

# The stored table name. Its `rowid` is the text id. On PostgreSQL, its `words` column is the
# tsvector of the title and body.
FULL_TEXT_TABLE = "scoring_keywords"
# Stop words only slow down a query that has other keywords, so they are dropped, except in phrases.
STOP_WORDS = frozenset({"a", "an", "and", "in", "of", "the", "to", "в", "и", "на"})
# PostgreSQL limits a tsvector to 1 MiB. The margin is for the title, and for stems that its parser
# splits into several lexemes.
MAX_TSVECTOR_BYTES = 600_000
MAX_LEXEME_POSITION_COUNT = 256
# A tsvector is at most 3 times the size of its `stems` column, so a shorter row is never truncated.
MIN_TRUNCATED_STEMS_BYTES = MAX_TSVECTOR_BYTES // 3
# Marks a tsvector that omits some stems. No stem contains an underscore.
TRUNCATION_LEXEME = "_truncated"
FTS5_SECURE_DELETE_VERSION = (3, 42)
DELETE_SQL = f"DELETE FROM {FULL_TEXT_TABLE} WHERE rowid = %s"
MAX_INDEXED_TITLE_LENGTH = 1000

type Phrase = tuple[str, ...]


class KeywordQuery(NamedTuple):
    """A parsed query: phrases of stems, all of which a matching text must contain."""

    phrases: tuple[Phrase, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.phrases)

    @property
    def has_non_stop_word(self) -> bool:
        """Whether any phrase is more than a single stop word, so that ranking is meaningful."""
        return any(_is_non_stop_phrase(phrase) for phrase in self.phrases)


class SqlFragment(NamedTuple):
    """SQL with `%s` placeholders, and the parameters to bind to them."""

    sql: str
    parameters: list[Any]


class Dialect(Protocol):
    """The database-specific SQL for the full-text table."""

    insert_sql: str
    concatenation_template: str  # an aggregate that joins the values of `{}` with commas

    def build_row(self, title_stems: list[str], body_stems: list[str]) -> Sequence[str]:
        """Return the parameters of `insert_sql` that follow the text id."""

    def delete_rows(self, cursor: CursorWrapper, text_ids: Sequence[int]) -> None:
        """Delete the rows of `text_ids`."""

    def build_condition(self, query: KeywordQuery, in_title: bool) -> SqlFragment:
        """Return a WHERE condition that matches `query`, in the title only if `in_title`."""

    def build_ranking_query(self, query: KeywordQuery, text_ids: Sequence[int]) -> SqlFragment:
        """Return a SELECT of `text_ids` in descending order of relevance to `query`."""


class SqliteDialect:
    """Searches an FTS5 table."""

    insert_sql = f"INSERT INTO {FULL_TEXT_TABLE} (rowid, title, body) VALUES (%s, %s, %s)"
    concatenation_template = "group_concat({})"

    def build_row(self, title_stems: list[str], body_stems: list[str]) -> Sequence[str]:
        return " ".join(title_stems), " ".join(body_stems)

    def delete_rows(self, cursor: CursorWrapper, text_ids: Sequence[int]) -> None:
        """Also erase the rows' terms, which by default stay in the index until segments merge."""
        insert_sql = f"INSERT INTO {FULL_TEXT_TABLE} ({FULL_TEXT_TABLE}, rank) VALUES (%s, %s)"
        has_secure_delete = sqlite3.sqlite_version_info >= FTS5_SECURE_DELETE_VERSION
        if has_secure_delete:
            # The option is persistent, but the database may have been migrated by an older SQLite.
            cursor.execute(insert_sql, ["secure-delete", 1])
        cursor.executemany(DELETE_SQL, [(text_id,) for text_id in text_ids])
        if not has_secure_delete:
            cursor.execute(insert_sql, ["optimize", None])

    def build_condition(self, query: KeywordQuery, in_title: bool) -> SqlFragment:
        match_expression = " ".join(f'"{" ".join(phrase)}"' for phrase in query.phrases)
        return SqlFragment(
            f"{'title' if in_title else FULL_TEXT_TABLE} MATCH %s", [match_expression]
        )

    def build_ranking_query(self, query: KeywordQuery, text_ids: Sequence[int]) -> SqlFragment:
        where = self.build_condition(query, in_title=False)
        # The unary plus on `rowid` prevents FTS5 from rerunning the search for each text id.
        return SqlFragment(
            f"""SELECT rowid FROM {FULL_TEXT_TABLE}
            WHERE {where.sql} AND +rowid IN (SELECT value FROM json_each(%s))
            ORDER BY bm25({FULL_TEXT_TABLE}, 5, 1), rowid DESC""",
            [*where.parameters, json.dumps(text_ids)],
        )


class PostgreSqlDialect:
    """Searches tsvector columns.

    Phrases are matched in the `stems` column, because a tsvector loses positions in a long text.
    So are all words of a text whose tsvector is truncated to `MAX_TSVECTOR_BYTES`.
    """

    insert_sql = f"""INSERT INTO {FULL_TEXT_TABLE} (rowid, title, words, stems) VALUES (
        %s, to_tsvector('simple', %s),
        setweight(to_tsvector('simple', %s), 'A') || to_tsvector('simple', %s) || %s::tsvector,
        %s)"""
    concatenation_template = "string_agg(({})::text, ',')"

    def build_row(self, title_stems: list[str], body_stems: list[str]) -> Sequence[str]:
        vocabulary = self._select_vocabulary(body_stems)
        marker = "" if vocabulary.issuperset(body_stems) else TRUNCATION_LEXEME
        title = " ".join(title_stems)
        indexed_body = " ".join(stem for stem in body_stems if stem in vocabulary)
        # Every stem has a space on both sides, and "/" stops a phrase from spanning title and body.
        all_stems = " ".join(["", *title_stems, "/", *body_stems, ""])
        return title, title, indexed_body, marker, all_stems

    def delete_rows(self, cursor: CursorWrapper, text_ids: Sequence[int]) -> None:
        cursor.executemany(DELETE_SQL, [(text_id,) for text_id in text_ids])

    def build_condition(self, query: KeywordQuery, in_title: bool) -> SqlFragment:
        padded_phrases = {phrase: f" {' '.join(phrase)} " for phrase in query.phrases}
        phrases = [padded for phrase, padded in padded_phrases.items() if len(phrase) > 1]
        words = self._join_stems(query)
        if in_title:
            conditions, parameters = ["title @@ plainto_tsquery('simple', %s)"], [words]
        else:
            # `octet_length` does not read the value, so only long texts are checked a second time.
            stem_conditions = " AND ".join(["strpos(stems, %s) > 0"] * len(padded_phrases))
            conditions = [
                f"words @@ (plainto_tsquery('simple', %s) || '{TRUNCATION_LEXEME}'::tsquery)",
                f"(octet_length(stems) < {MIN_TRUNCATED_STEMS_BYTES} OR {stem_conditions})",
            ]
            parameters = [words, *padded_phrases.values()]
        conditions += ["strpos(stems, %s) > 0"] * len(phrases)
        return SqlFragment(" AND ".join(conditions), [*parameters, *phrases])

    def build_ranking_query(self, query: KeywordQuery, text_ids: Sequence[int]) -> SqlFragment:
        return SqlFragment(
            f"""SELECT rowid FROM {FULL_TEXT_TABLE} WHERE rowid = ANY(%s)
            ORDER BY ts_rank(words, plainto_tsquery('simple', %s), 1) DESC, rowid DESC""",
            [list(text_ids), self._join_stems(query)],
        )

    def _select_vocabulary(self, stems: list[str]) -> set[str]:
        """Return the first distinct `stems` that fit in `MAX_TSVECTOR_BYTES`."""
        vocabulary, byte_count = set(), 0
        for stem, count in Counter(stems).items():
            # A lexeme has 1 byte of padding, a 2-byte count, and 2 bytes for each position.
            byte_count += len(stem.encode()) + 3 + 2 * min(count, MAX_LEXEME_POSITION_COUNT)
            if byte_count > MAX_TSVECTOR_BYTES:
                break
            vocabulary.add(stem)
        return vocabulary

    def _join_stems(self, query: KeywordQuery) -> str:
        return " ".join(stem for phrase in query.phrases for stem in phrase)


DIALECTS: dict[str, Dialect] = {"sqlite": SqliteDialect(), "postgresql": PostgreSqlDialect()}


def parse_query(query_text: str, language: str) -> KeywordQuery:
    """Parse `query_text` into single words and "quoted phrases". It supports no operators."""
    terms = re.findall(r'["“”«»]([^"“”«»]*)["“”«»]|([^\s"“”«»]+)', query_text)
    stemmed_terms = (tuple(extract_stems(quoted or word, language)) for quoted, word in terms)
    phrases = [phrase for phrase in stemmed_terms if phrase]
    non_stop_phrases = [phrase for phrase in phrases if _is_non_stop_phrase(phrase)]
    return KeywordQuery(tuple(dict.fromkeys(non_stop_phrases or phrases)))


def _is_non_stop_phrase(phrase: Phrase) -> bool:
    return len(phrase) > 1 or phrase[0] not in STOP_WORDS


def index_texts(texts: Sequence[Text]) -> None:
    """Add `texts` to the full-text table."""
    index_rows([(text.pk, text.language.code, text.title, text.body) for text in texts])


def index_rows(rows: Sequence[tuple[int, str, str, str]]) -> None:
    """Add `rows` of (text id, language code, title, body) to the full-text table."""
    dialect = DIALECTS[connection.vendor]
    values: list[Sequence[Any]] = [
        (
            text_id,
            *dialect.build_row(
                extract_stems(title[:MAX_INDEXED_TITLE_LENGTH], language),
                extract_stems(body, language),
            ),
        )
        for text_id, language, title, body in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(dialect.insert_sql, values)


def remove_texts_from_index(text_ids: Sequence[int]) -> None:
    with connection.cursor() as cursor:
        DIALECTS[connection.vendor].delete_rows(cursor, text_ids)


def find_matching_ids(query: KeywordQuery, *, in_title: bool = False) -> NDArray[np.int64]:
    """Return the ids of all texts that match `query`, including private and deleted ones."""
    where = DIALECTS[connection.vendor].build_condition(query, in_title)
    return _fetch_integers(
        "rowid", SqlFragment(f"{FULL_TEXT_TABLE} WHERE {where.sql}", where.parameters)
    )


def find_matching_entries(
    query: KeywordQuery, entries: QuerySet[SearchIndexEntry]
) -> NDArray[np.int64]:
    """Return a row of `text_id` and `level_bin` for each of `entries` that matches `query`.

    The rows are in descending order of `text_id`.
    """
    where = DIALECTS[connection.vendor].build_condition(query, in_title=False)
    subquery, parameters = entries.values("text_id", "level_bin").query.sql_with_params()
    # The ORM cannot write CROSS JOIN, which makes SQLite run the full-text search only once.
    # `+ 0` stops PostgreSQL from scanning the full-text table by primary key instead of by GIN.
    source = SqlFragment(
        f"{FULL_TEXT_TABLE} CROSS JOIN ({subquery}) entry "
        f"WHERE entry.text_id = rowid + 0 AND {where.sql}",
        [*parameters, *where.parameters],
    )
    packed_rows = _fetch_integers(f"entry.text_id * {BIN_COUNT} + entry.level_bin", source)
    return np.column_stack(np.divmod(np.sort(packed_rows)[::-1], BIN_COUNT))


def _fetch_integers(expression: str, source: SqlFragment) -> NDArray[np.int64]:
    """Select `expression` from `source` as one string, which is faster to fetch than many rows."""
    dialect = DIALECTS[connection.vendor]
    with configure_planner(), connection.cursor() as cursor:
        aggregate = dialect.concatenation_template.format(expression)
        cursor.execute(f"SELECT {aggregate} FROM {source.sql}", source.parameters)
        (joined_values,) = cursor.fetchone()
    return np.fromstring(joined_values or "", np.int64, sep=",")


def rank_matches(query: KeywordQuery, text_ids: Sequence[int]) -> list[int]:
    """Return `text_ids`, which must all match `query`, in descending order of relevance."""
    with connection.cursor() as cursor:
        cursor.execute(*DIALECTS[connection.vendor].build_ranking_query(query, text_ids))
        return [text_id for (text_id,) in cursor.fetchall()]
