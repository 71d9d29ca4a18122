"""PostgreSQL query planner options for searches."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

PLANNER_OPTIONS = (
    # The planner ignores the cost of decompressing a tsvector, and would read every row.
    "enable_seqscan = off",
    # The default of 4 assumes disk seeks, but the narrow search tables stay in memory.
    "random_page_cost = 1.1",
    # Compiling a search takes longer than running it.
    "jit = off",
)


@contextmanager
def configure_planner() -> Iterator[None]:
    """Apply `PLANNER_OPTIONS` to the queries in the block. On SQLite, do nothing."""
    if connection.vendor != "postgresql":
        yield
        return
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("; ".join(f"SET LOCAL {option}" for option in PLANNER_OPTIONS))
        yield
