"""Types shared by the table readers and writers, importable without loading either."""

from collections.abc import Sequence

type Row = Sequence[object]  # the cells of one table row
