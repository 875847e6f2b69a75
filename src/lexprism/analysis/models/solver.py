"""Ridge and logistic regression for many fits on the same rows.

Cross-validation and resampling take about a hundred fits on strongly correlated columns. In the
basis of the principal axes, which those fits share, each converges in a few steps. On 5,000 rows
and 194 such columns, scikit-learn's fastest warm-started solver takes 2 times the CPU time for
ridge, 4 times for two classes and 10 times for seven. It also cannot penalize covariates less.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lexprism.analysis.models.linear import LinearModel, Scores
from lexprism.analysis.models.targets import encode_targets, has_softmax
from lexprism.analysis.outcomes import Floats, Indices, Outcome

_COVARIATE_PENALTY = 1.0  # the weight of one row; keeps collinear or separating covariates finite
_INTERCEPT_PENALTY = 1e-6  # keeps the intercept finite when a fold lacks a class


class RegressionProblem:
    """The training rows, and the decomposition that all fits on them share.

    A fit minimizes the summed loss (log loss, or half the squared error) plus `penalty` / 2 times
    the sum of squared weights, as scikit-learn does with `alpha` or `1 / C`. Products over the
    rows keep the precision of `features`, since memory bandwidth is most of their cost.

    Args:
        features: The scores followed by the covariates, (rows, features).
        outcome: The target of each row.
        max_categories: The maximum number of score columns with a non-zero weight.
        covariate_count: The number of trailing columns that are covariates. They are always
            selected, and `penalty` does not apply to them.
    """

    def __init__(
        self,
        features: Scores,
        outcome: Outcome,
        max_categories: int | None = None,
        covariate_count: int = 0,
    ) -> None:
        self.means = features.mean(axis=0, dtype=np.float64)
        centered = features - self.means.astype(features.dtype)
        deviations = np.sqrt(np.einsum("ij,ij->j", centered, centered, dtype=float) / len(features))
        is_varying = deviations > 1e-6 * np.abs(self.means)  # a constant has rounding errors
        self.scales = np.where(is_varying, deviations, 1.0)
        self.standardized = np.divide(centered, self.scales, out=centered)
        self.targets = encode_targets(outcome)
        is_category = np.arange(features.shape[1]) < features.shape[1] - covariate_count
        self.category_columns = np.flatnonzero(is_varying & is_category)
        self._covariate_columns = np.flatnonzero(is_varying & ~is_category)
        self._is_logistic, self._has_softmax = bool(outcome.classes), has_softmax(outcome)
        is_limited = max_categories is not None and max_categories < len(self.category_columns)
        self._max_categories = max_categories if is_limited else None
        self._basis = None if is_limited else self._build_basis(self.category_columns)

    def fit(
        self,
        penalties: Sequence[float],
        row_weights: Floats | None = None,
        initial_model: LinearModel | None = None,
    ) -> LinearModel:
        """Return the model for the last of `penalties`. Each fit warm-starts the next."""
        is_weighted = row_weights is not None
        row_weights = np.ones(len(self.targets)) if row_weights is None else row_weights
        columns, covariates = self.category_columns, self._covariate_columns
        if self._max_categories:
            candidates = self.standardized[:, np.r_[covariates, columns]]
            selected = select_columns(
                candidates, self.targets, row_weights, self._max_categories, len(covariates)
            )
            columns = columns[np.array(selected) - len(covariates)]
        axes, design, gram = self._basis or self._build_basis(columns)
        if is_weighted and not self._is_logistic:
            weighted_design = design * np.sqrt(row_weights, dtype=design.dtype)[:, None]
            gram = weighted_design.T @ weighted_design
        solution = np.zeros((design.shape[1], self.targets.shape[1]))
        if initial_model is not None:
            weights = initial_model.weights
            solution = np.vstack(
                [initial_model.intercepts, weights[covariates], axes.T @ weights[columns]]
            )
        for penalty in penalties:
            ridge = np.repeat(
                [_INTERCEPT_PENALTY * self._is_logistic, _COVARIATE_PENALTY, penalty],
                [1, len(covariates), axes.shape[1]],
            )
            if self._is_logistic:
                solution = self._solve_logistic(design, gram, row_weights, ridge, solution)
            else:
                mean = self.targets.mean(axis=0)  # a large mean would swamp single precision
                centered = ((self.targets - mean) * row_weights[:, None]).astype(design.dtype)
                solution = np.linalg.solve(gram + np.diag(ridge), design.T @ centered)
                solution[0] += mean
        weights = np.zeros((len(self.means), self.targets.shape[1]))
        weights[covariates] = solution[1 : 1 + len(covariates)]
        weights[columns] = axes @ solution[1 + len(covariates) :]
        return LinearModel(self.means, self.scales, weights, solution[0])

    def _build_basis(self, columns: Indices) -> tuple[Scores, Scores, Scores]:
        """Return the axes, the design matrix (ones, covariates, components) and its Gram matrix."""
        scores, offset = self.standardized[:, columns], 1 + len(self._covariate_columns)
        axes = _compute_principal_axes(scores)
        design = np.ones((len(scores), offset + axes.shape[1]), scores.dtype)
        design[:, 1:offset] = self.standardized[:, self._covariate_columns]
        np.matmul(scores, axes, out=design[:, offset:])
        return axes, design, design.T @ design

    def _solve_logistic(
        self, design: Scores, gram: Scores, row_weights: Floats, ridge: Floats, initial: Floats
    ) -> Floats:
        from scipy.optimize import minimize

        targets = np.ascontiguousarray(self.targets.T)  # sums over the first axis are faster
        rates = targets.mean(axis=1)
        curvature = np.outer(rates * (1 - rates) + 1e-3, gram.diagonal())
        step_scales = (curvature / 2 + ridge) ** -0.5
        # Only the change from these logits is rounded, so that the last steps stay accurate.
        initial_logits = (initial.T.astype(design.dtype) @ design.T).astype(np.float64)

        def compute_loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
            weights = parameters.reshape(step_scales.shape) * step_scales
            logits = initial_logits + (weights - initial.T).astype(design.dtype) @ design.T
            shift = logits.max(axis=0, keepdims=True) if self._has_softmax else logits.clip(min=0)
            odds = np.exp(logits - shift)
            total = odds.sum(axis=0, keepdims=True) if self._has_softmax else odds + np.exp(-shift)
            losses = (np.log(total) + shift).sum(axis=0) - (targets * logits).sum(axis=0)
            residuals = (odds / total - targets) * row_weights
            gradient = residuals.astype(design.dtype) @ design + ridge * weights
            loss = row_weights @ losses + (ridge * weights**2).sum() / 2
            return loss, (gradient * step_scales).ravel()

        # In these units, a gradient of 1 is about one standard error from the optimum.
        result = minimize(
            compute_loss_and_gradient,
            (initial.T / step_scales).ravel(),
            jac=True,
            method="L-BFGS-B",
            options={"gtol": 5e-3, "ftol": 0.0, "maxiter": 500},
        )
        weights = result.x.reshape(step_scales.shape) * step_scales
        # Under softmax, the mean over the classes changes no probability, and is 0 at the optimum.
        return np.asarray((weights - weights.mean(axis=0) if self._has_softmax else weights).T)


def _compute_principal_axes(scores: Scores) -> Scores:
    """Return the axes (columns, axes), with no more axes than rows."""
    if scores.shape[1] <= len(scores):
        return np.linalg.eigh(scores.T @ scores)[1]
    row_space = np.linalg.qr(scores.T)[0]
    return np.asarray(row_space @ _compute_principal_axes(scores @ row_space))


def select_columns(
    standardized: Scores, targets: Floats, row_weights: Floats, count: int, fixed_count: int = 0
) -> list[int]:
    """Return `count` columns that explain `targets` well, given the first `fixed_count` columns.

    It is least-squares forward selection, followed by up to three rounds of replacement.
    scikit-learn's `SequentialFeatureSelector` would refit a model for every candidate and step.
    """
    shares = row_weights / row_weights.sum()
    root_shares = np.sqrt(shares)[:, None]
    centered = (standardized - shares @ standardized) * root_shares
    target_covariances = centered.T @ ((targets - shares @ targets) * root_shares)
    # The ridge prevents selecting two nearly equal columns for their noisy difference.
    ridge = np.where(np.arange(centered.shape[1]) < fixed_count, 1, 10) / len(standardized)
    variances = np.einsum("ij,ij->j", centered, centered) + ridge

    @cache
    def compute_covariances(column: int) -> Floats:
        covariances = centered[:, column] @ centered
        covariances[column] += ridge[column]
        return np.asarray(covariances)

    def find_best_addition(selected: list[int]) -> int:
        columns = [*range(fixed_count), *selected]
        covariances = np.array([*map(compute_covariances, columns)]).reshape(-1, len(variances))
        slopes = np.linalg.solve(covariances[:, columns], covariances)
        residual_variances = np.maximum(variances - (covariances * slopes).sum(axis=0), ridge)
        partial_covariances = target_covariances - slopes.T @ target_covariances[columns]
        gains = (partial_covariances**2).sum(axis=1) / residual_variances
        gains[columns] = -1
        return int(gains.argmax())

    selected: list[int] = []
    for _ in range(count):
        selected.append(find_best_addition(selected))
    for _ in range(3):
        previous = set(selected)
        for _ in range(count):
            selected = [*selected[1:], find_best_addition(selected[1:])]
        if set(selected) == previous:
            break
    return sorted(selected)
