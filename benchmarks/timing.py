"""Timing and table output for the speed benchmarks."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

import numpy as np

REPEAT_COUNT = 40

type Unit = Literal["ms", "s", "MB"]


class BenchmarkResult(NamedTuple):
    """A measured value and its optional budget, both in `unit`."""

    value: float
    unit: Unit
    budget: float | None = None


@contextmanager
def pin_to_one_core() -> Iterator[None]:
    """Restrict this process, and the subprocesses that the block starts, to one core."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def time_call(action: Callable[[], object]) -> float:
    """Call `action`, and return the elapsed wall-clock seconds."""
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def measure_p95(
    action: Callable[[], object],
    budget_ms: float,
    repeat_count: int = REPEAT_COUNT,
    setup: Callable[[], object] | None = None,
) -> BenchmarkResult:
    """Return the 95th percentile, in milliseconds, of `repeat_count` calls of `action`.

    One extra warm-up call is discarded. `setup` runs before each call, and is not timed.
    """
    durations = []
    for _ in range(1 + repeat_count):
        if setup:
            setup()
        durations.append(time_call(action))
    return BenchmarkResult(1000 * float(np.percentile(durations[1:], 95)), "ms", budget_ms)


def format_quantity(value: float, unit: Unit) -> str:
    """Format `value` with its unit: seconds to two decimal places, other units to none."""
    return f"{value:,.2f} s" if unit == "s" else f"{value:,.0f} {unit}"


def print_results(title: str, columns: Mapping[str, Mapping[str, BenchmarkResult]]) -> None:
    """Print `columns` as in `print_table`, with a budget column if any row has a budget."""
    cells = {
        heading: {name: format_quantity(result.value, result.unit) for name, result in rows.items()}
        for heading, rows in columns.items()
    }
    first_column = next(iter(columns.values()))
    budgets = {
        name: "" if result.budget is None else f"{result.budget:,g} {result.unit}"
        for name, result in first_column.items()
    }
    if any(budgets.values()):
        cells["budget"] = budgets
    print_table(title, cells)


def print_table(title: str, columns: Mapping[str, Mapping[str, str]]) -> None:
    """Print a Markdown table with `title` as its first heading.

    `columns` maps each heading to its cells by row name. All columns have the same row names.
    """
    print(f"| {title} |", " | ".join(columns), "|")
    print("| --- " * (1 + len(columns)) + "|")
    for name in next(iter(columns.values())):
        print(f"| {name} |", " | ".join(rows[name] for rows in columns.values()), "|")
    print(flush=True)
