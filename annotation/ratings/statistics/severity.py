"""Estimates rater severities jointly with text difficulties, by ridge regression.

    rating = difficulty of the text + severity of the rater + noise

Severity is identified only by differences between raters on the same text, so a rater who is
assigned harder texts does not get a higher severity.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

# The ratio of the noise variance to the prior variance of a severity.
RIDGE_PENALTY = 1.0
# Dominates the noise estimate while there are few residual degrees of freedom.
PRIOR_NOISE_STANDARD_DEVIATION = 0.5
# The normal matrix has a row and a column per rater. Above this count it is never constructed.
MAX_DIRECT_SOLVE_RATER_COUNT = 300
SOLVER_TOLERANCE = 1e-9


class SeverityModel:
    """The regression on `text_ids`, `rater_ids` and `values`, which have one element per rating.

    `severities` maps the id of each rater who has a text in common with another to a severity.
    The severities have a mean of zero. Memory is linear in the number of ratings.
    """

    def __init__(
        self, text_ids: NDArray[np.int64], rater_ids: NDArray[np.int64], values: NDArray[np.float64]
    ) -> None:
        self.severities: dict[int, float] = {}
        _, text_indexes, counts_by_text = np.unique(
            text_ids, return_inverse=True, return_counts=True
        )
        has_multiple_raters = counts_by_text[text_indexes] > 1
        if not has_multiple_raters.any():
            return
        values = values[has_multiple_raters]
        _, text_indexes, counts_by_text = np.unique(
            text_ids[has_multiple_raters], return_inverse=True, return_counts=True
        )
        self._rater_ids, rater_indexes, counts_by_rater = np.unique(
            rater_ids[has_multiple_raters], return_inverse=True, return_counts=True
        )

        def subtract_text_means(ratings: NDArray[np.float64]) -> NDArray[np.float64]:
            text_means = np.bincount(text_indexes, ratings) / counts_by_text
            deviations: NDArray[np.float64] = ratings - text_means[text_indexes]
            return deviations

        # Subtracting each text's mean removes the difficulties and leaves one equation per rater.
        # The normal matrix of these equations is diag(_penalized_counts) - _design.T @ _design.
        self._penalized_counts = counts_by_rater + RIDGE_PENALTY
        self._design = sparse.csr_array(
            (1 / np.sqrt(counts_by_text[text_indexes]), (text_indexes, rater_indexes))
        )
        deviation_sums = np.bincount(rater_indexes, subtract_text_means(values))
        estimates = self._solve_normal_equations(deviation_sums[np.newaxis])[0]
        self.severities = dict(zip(self._rater_ids.tolist(), estimates.tolist(), strict=True))

        residuals = subtract_text_means(values - estimates[rater_indexes])
        degrees_of_freedom = max(len(residuals) - len(counts_by_text) - len(estimates) + 1, 0)
        sum_of_squares = residuals @ residuals + PRIOR_NOISE_STANDARD_DEVIATION**2
        self._noise_variance = sum_of_squares / (degrees_of_freedom + 1)

    def compute_standard_errors(self, rater_ids: Sequence[int]) -> dict[int, float]:
        """Return the standard error of the severity of each of `rater_ids` that has a severity.

        Each rater costs one solution of the normal equations.
        """
        estimated_ids = [rater_id for rater_id in rater_ids if rater_id in self.severities]
        if not estimated_ids:
            return {}
        is_selected = np.equal.outer(estimated_ids, self._rater_ids)
        inverse_diagonal = self._solve_normal_equations(is_selected.astype(float))[is_selected]
        # Severities are relative, so subtract the variance of an offset common to all raters.
        offset_variance = 1 / (RIDGE_PENALTY * len(self._rater_ids))
        standard_errors = np.sqrt(self._noise_variance * (inverse_diagonal - offset_variance))
        return dict(zip(estimated_ids, standard_errors.tolist(), strict=True))

    def _solve_normal_equations(self, right_sides: NDArray[np.floating]) -> NDArray[np.floating]:
        """Return a row with the solution for each row of `right_sides`."""
        design, diagonal = self._design, sparse.diags_array(self._penalized_counts)
        if len(self._rater_ids) <= MAX_DIRECT_SOLVE_RATER_COUNT:
            return np.linalg.solve((diagonal - design.T @ design).toarray(), right_sides.T).T
        as_operator = sparse.linalg.aslinearoperator
        normal_matrix = as_operator(diagonal) - as_operator(design.T) @ as_operator(design)
        preconditioner = sparse.diags_array(1 / self._penalized_counts)
        return np.array(
            [
                sparse.linalg.cg(normal_matrix, row, rtol=SOLVER_TOLERANCE, M=preconditioner)[0]
                for row in right_sides
            ]
        )
