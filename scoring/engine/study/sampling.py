"""Draws reproducible samples of rows for training and tuning."""

import numpy as np

from scoring.engine.ml.dataset import Indices


def sample_rows(group_ids: Indices, max_row_count: int) -> Indices:
    """Return up to `max_row_count` row indices from at least two groups, with a fixed seed."""
    order = np.random.default_rng(0).permutation(len(group_ids))
    # Hyperparameter tuning splits the sample by group, so move a second group's row to index 1.
    other_group_index = int(np.argmax(group_ids[order] != group_ids[order[0]]))
    order[[1, other_group_index]] = order[[other_group_index, 1]]
    return np.sort(order[:max_row_count])
