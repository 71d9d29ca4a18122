"""The table of error metrics that `train` and `evaluate` print."""

from collections.abc import Iterable, Mapping

from annotation.ingestion.table_types import Row

METRIC_COLUMNS = ("mae", "rmse", "exact", "pearson")


def build_metrics_table(
    name_header: str, models: Iterable[tuple[str, Mapping[str, object]]]
) -> list[Row]:
    """Return a header row, then a row for each (name, metrics) pair in `models`."""
    rows = [(name, *(metrics[column] for column in METRIC_COLUMNS)) for name, metrics in models]
    return [(name_header, *METRIC_COLUMNS), *rows]
