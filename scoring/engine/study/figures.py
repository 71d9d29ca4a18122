"""Renders the English readability paper's figures as PNG.

It avoids pyplot, whose global state is not thread-safe.
"""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import product
from math import ceil
from textwrap import fill
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from scoring.engine.core.features import FloatArray
from scoring.engine.ml.dataset import Indices

TEXT_COLOUR = "#22303a"
AXIS_COLOUR = "#dfdbd1"
PRIMARY_COLOUR = "#1d5c7a"
SECONDARY_COLOUR = "#a86a08"
# Narrow enough for the labels to be legible on a phone.
WIDTH_INCHES = 3.8
TITLE_HEIGHT_INCHES = 0.3
DOTS_PER_INCH = 200
MAX_SCATTER_POINT_COUNT = 1000
MAX_TITLE_LINE_LENGTH = 40


class LevelSeries(NamedTuple):
    """A level, its colours, and the row indices of the texts rated at that level."""

    name: str
    value: float
    fill_colour: str
    edge_colour: str
    row_indices: Indices


def plot_level_distribution(levels: Sequence[LevelSeries]) -> bytes:
    """Return a bar chart of the text count at each level."""
    figure, axes = _create_figure("Texts at each level", height_inches=2.6)
    bars = axes.barh(
        [level.name for level in levels],
        [len(level.row_indices) for level in levels],
        color=[level.fill_colour for level in levels],
        edgecolor=[level.edge_colour for level in levels],
    )
    axes.bar_label(bars, fmt="{:,.0f}", padding=3, color=TEXT_COLOUR)
    axes.margins(x=0.2)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.set_xlabel("Texts", color=TEXT_COLOUR)
    return _render_png(figure)


def plot_predictions_by_level(
    levels: Sequence[LevelSeries], predictions: FloatArray, model_name: str
) -> bytes:
    """Return a box plot of `predictions` for each level. A diamond marks the level's value."""
    rated_levels = [level for level in levels if len(level.row_indices)]
    figure, axes = _create_figure(model_name, height_inches=0.9 + 0.4 * len(rated_levels))
    for position, level in enumerate(rated_levels):
        line_style = {"color": level.edge_colour}
        axes.boxplot(
            predictions[level.row_indices],
            positions=[position],
            widths=0.6,
            orientation="horizontal",
            patch_artist=True,
            boxprops={"facecolor": level.fill_colour, "edgecolor": level.edge_colour},
            medianprops=line_style | {"linewidth": 2},
            whiskerprops=line_style,
            capprops=line_style,
            flierprops={"markeredgecolor": level.edge_colour, "markersize": 3, "alpha": 0.6},
        )
    values, positions = [level.value for level in rated_levels], range(len(rated_levels))
    axes.scatter(
        values, positions, marker="D", s=22, color=TEXT_COLOUR, edgecolors="white", zorder=3
    )
    axes.set_yticks(positions, [fill(level.name, 13) for level in rated_levels])
    # The same axis for every model, so that their plots can be compared.
    margin = 0.6 * (levels[1].value - levels[0].value)
    axes.set_xticks([level.value for level in levels])
    axes.set_xlim(
        min(values[0] - margin, predictions.min()), max(values[-1] + margin, predictions.max())
    )
    axes.set_xlabel("Predicted level", color=TEXT_COLOUR)
    return _render_png(figure)


def plot_feature_ranking(correlations: Mapping[str, float]) -> bytes:
    """Return a bar chart of `correlations`, which are keyed by feature name."""
    figure, axes = _create_figure(
        "Correlation with the teachers’ level", height_inches=0.6 + 0.44 * len(correlations)
    )
    for position, (name, correlation) in enumerate(correlations.items()):
        bar = axes.barh(
            position,
            abs(correlation),
            0.3,
            color=PRIMARY_COLOUR if correlation > 0 else SECONDARY_COLOUR,
        )
        axes.bar_label(bar, [f"{correlation:+.2f}".replace("-", "−")], padding=3, fontsize=9)
        axes.text(0, position - 0.24, name, fontsize=9, color=TEXT_COLOUR, in_layout=False)
    axes.set(xlim=(0, 1.15), ylim=(len(correlations) - 0.5, -0.7))
    axes.set_axis_off()
    legend_handles = [
        Patch(color=PRIMARY_COLOUR, label="Higher in harder texts"),
        Patch(color=SECONDARY_COLOUR, label="Lower in harder texts"),
    ]
    figure.legend(handles=legend_handles, loc="outside lower left", frameon=False, fontsize=9)
    return _render_png(figure)


def plot_scatter_matrix(levels: Sequence[LevelSeries], columns: Mapping[str, FloatArray]) -> bytes:
    """Return a scatter plot of each pair of `columns`, with histograms on the diagonal."""
    names, values = list(columns), list(columns.values())
    rated_levels = [level for level in levels if len(level.row_indices)]
    point_colours = np.empty(len(values[0]), dtype=object)
    for level in rated_levels:
        point_colours[level.row_indices] = level.edge_colour
    # Shuffle the points, so that the level drawn last does not cover the others.
    sample_indices = np.random.default_rng(0).permutation(len(point_colours))[
        :MAX_SCATTER_POINT_COUNT
    ]

    figure = Figure(figsize=(8, 8.8))
    figure.suptitle("The readability formulas, against one another", y=0.99, color=TEXT_COLOUR)
    margins = {"left": 0.1, "right": 0.99, "bottom": 0.09, "top": 0.89}
    grid = figure.subplots(len(names), len(names), gridspec_kw=margins)
    for row, column in product(range(len(names)), repeat=2):
        axes = grid[row, column]
        if row == column:
            axes.hist(values[row], bins=15, color=PRIMARY_COLOUR)
        else:
            x, y = values[column][sample_indices], values[row][sample_indices]
            axes.scatter(x, y, s=4, c=list(point_colours[sample_indices]), alpha=0.55, linewidths=0)
        axes.spines[:].set_color(AXIS_COLOUR)
        axes.tick_params(labelsize=7, colors=TEXT_COLOUR, length=2)
        axes.locator_params(nbins=3)
        if row == len(names) - 1:
            axes.set_xlabel(
                fill(names[column], 12, break_long_words=False), fontsize=8, color=TEXT_COLOUR
            )
        else:
            axes.set_xticks([])
        if column == 0:
            axes.set_ylabel(
                fill(names[row], 12, break_long_words=False), fontsize=8, color=TEXT_COLOUR
            )
        if column > 0 or row == 0:
            axes.set_yticks([])
    figure.align_ylabels(grid[:, 0])
    legend_handles = [Patch(color=level.edge_colour, label=level.name) for level in rated_levels]
    figure.legend(
        handles=legend_handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0.965),
        ncols=max(3, ceil(len(legend_handles) / 2)),
        frameon=False,
    )
    return _render_png(figure)


def _create_figure(title: str, height_inches: float) -> tuple[Figure, Axes]:
    figure = Figure(
        figsize=(WIDTH_INCHES, height_inches + TITLE_HEIGHT_INCHES), layout="constrained"
    )
    figure.suptitle(fill(title, MAX_TITLE_LINE_LENGTH), fontsize=11, color=TEXT_COLOUR)
    axes = figure.subplots()
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(AXIS_COLOUR)
    axes.tick_params(colors=TEXT_COLOUR, length=0, pad=5)
    return figure, axes


def _render_png(figure: Figure) -> bytes:
    image = BytesIO()
    figure.savefig(image, format="png", dpi=DOTS_PER_INCH)
    return image.getvalue()
