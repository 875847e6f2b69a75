"""The slope of one predictor on many score columns, with two tests of each slope.

The larger p-value is reported. The sandwich test (HC2 or CR2 errors, with Imbens and Kolesár's
degrees of freedom) allows unequal variances and few or unequal clusters, but rejects too often when
a small group never uses a category. The model-based test (equal variances and one random effect
per cluster) rejects too often when a small group contains an outlier.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse, special
from scipy.linalg import blas

from lexprism.analysis.clusters import build_membership
from lexprism.analysis.outcomes import Floats, Indices

BLOCK_WIDTH = 32  # score columns that are converted to float64 at a time
_TOLERANCE = 1e-9
_FLOAT32_NOISE = 1e-13  # the relative sum of squares that rounding to float32 leaves


class NotEstimableError(ArithmeticError):
    """The covariates determine the predictor, or its slope depends on a single cluster."""


@dataclass(frozen=True, eq=False)
class Model:
    """The right-hand side of a regression on n rows.

    Args:
        predictor: The variable whose slope is estimated (n,).
        covariates: The variables that are held constant (n, c). They may be collinear.
        clusters: Indices (n,); rows of one cluster may be correlated.
        fixed_effects: Indices (n,) of groups that each get an intercept, nested in `clusters`.
        random_slope: With `fixed_effects`, the variable (n,) whose slope may differ between
            clusters. The default is `predictor`.
    """

    predictor: Floats
    covariates: Floats
    clusters: Indices
    fixed_effects: Indices | None = None
    random_slope: Floats | None = None


@dataclass(frozen=True, eq=False)
class Slopes:
    """The results for k score columns. A column without residual variance has NaN errors.

    Args:
        estimate: The slopes (k,).
        errors: The sandwich and the model-based standard errors (2, k).
        dfs: Their degrees of freedom (2, k).
        scale: The ratio of the residual to the predictor's partial standard deviation (k,).
        log_scale_variance: The sampling variance of the logarithm of `scale` (k,).
        unexplained_share: The share of each column's variance that the covariates leave (k,).
        predictor_tolerance: The same share for the predictor.
    """

    estimate: Floats
    errors: Floats
    dfs: Floats
    scale: Floats
    log_scale_variance: Floats
    unexplained_share: Floats
    predictor_tolerance: float

    def compute_test(self) -> tuple[Floats, Floats, Floats]:
        """Return t, its degrees of freedom and the two-sided p of the test with the larger p."""
        with np.errstate(divide="ignore", invalid="ignore"):
            t = self.estimate / self.errors
        tests = np.array([t, self.dfs, 2 * special.stdtr(self.dfs, -np.abs(t))])
        t, df, p = np.where(tests[2, 0] > tests[2, 1], tests[:, 0], tests[:, 1])
        return t, np.where(np.isnan(p), np.nan, df), p


def fit_slopes(model: Model, scores: NDArray[np.floating]) -> Slopes:
    """Regress each column of `scores` (n, k) on the model by least squares.

    >>> x, y = np.array([0.0, 0, 0, 1, 1, 1]), np.array([[1.0], [2], [3], [4], [5], [6]])
    >>> slopes = fit_slopes(Model(x, np.empty((6, 0)), np.arange(6)), y)
    >>> slopes.estimate.round(6).tolist(), np.round(slopes.compute_test(), 3).ravel().tolist()
    ([3.0], [3.674, 4.0, 0.021])
    """
    row_count, is_within = len(model.predictor), model.fixed_effects is not None
    if row_count < 3:
        raise NotEstimableError
    centering = _Centering(model.fixed_effects)
    predictor = centering.apply(model.predictor[:, None])[:, 0]
    basis = _build_basis(centering.apply(model.covariates), has_intercept=not is_within)
    partial = predictor - basis @ (basis.T @ predictor)
    norm = np.linalg.norm(partial)
    residual_df = row_count - centering.group_count - basis.shape[1] - 1
    if norm**2 <= _TOLERANCE * (predictor @ predictor) or residual_df < 1:
        raise NotEstimableError
    basis = np.column_stack([basis, partial / norm])  # (n, p), orthonormal
    influence = partial / norm**2  # slope = influence @ scores
    membership, clusters, sizes = build_membership(model.clusters)
    corrected = _apply_leverage_correction(basis, clusters) / norm
    loadings = np.ones(row_count)
    if is_within:
        variable = model.predictor if model.random_slope is None else model.random_slope
        loadings = centering.apply(variable[:, None])[:, 0]
    weighted, loaded = (sparse.csr_array(membership * w) for w in (corrected, loadings))
    information = membership @ loadings**2
    is_clustered = len(sizes) < row_count
    predictor_shares = membership @ basis[:, -1] ** 2 if is_clustered else basis[:, -1] ** 2
    mean_count = 1 if is_within and model.random_slope is None else 2

    results = np.empty((7, scores.shape[1]))
    for start in range(0, scores.shape[1], BLOCK_WIDTH):
        block = scores[:, start : start + BLOCK_WIDTH].astype(np.float64, order="C")
        magnitude = sum_squares(block)
        centering.subtract_means(block)
        coefficients = basis.T @ block
        block = blas.dgemm(-1, coefficients.T, basis.T, 1, block.T, overwrite_c=True).T  # residuals
        residual = sum_squares(block)
        total = residual + sum_squares(coefficients)
        residual[residual <= _FLOAT32_NOISE * magnitude] = np.nan
        within, between = residual / residual_df, np.zeros_like(residual)
        if is_clustered:
            df = row_count - centering.group_count
            within, between = _estimate_components(
                residual, loaded @ block, information, df, mean_count, is_within
            )
            sandwich = sum_squares(weighted @ block)
        squares = np.square(block, out=block)
        if is_clustered:
            squares = membership @ squares
        else:
            sandwich = corrected**2 @ squares
        results[:, start : start + BLOCK_WIDTH] = [
            coefficients[-1] / norm,
            sandwich,
            within,
            between,
            np.sqrt(residual) / norm,
            compute_log_ratio_variance(squares, residual, predictor_shares),
            (residual + coefficients[-1] ** 2) / np.where(total > 0, total, np.nan),
        ]
    estimate, sandwich, within, between, scale, log_variance, unexplained = results

    variance = within * (influence @ influence) + between * np.sum((loaded @ influence) ** 2)
    sandwich_df = _compute_sandwich_df(basis, corrected, membership, loaded, within, between)
    model_df = np.count_nonzero(information) - mean_count if is_clustered else residual_df
    return Slopes(
        estimate,
        np.where(np.isnan(variance), np.nan, np.sqrt([sandwich, variance])),
        np.array([sandwich_df, np.full_like(sandwich_df, np.clip(model_df, 1, residual_df))]),
        scale,
        np.maximum(log_variance, 1 / residual_df),
        unexplained,
        float(norm**2 / (predictor @ predictor)),
    )


def compute_residuals(model: Model, columns: Floats) -> Floats:
    """Return `columns` (n, k) without the parts that the intercepts and covariates explain."""
    centering = _Centering(model.fixed_effects)
    basis = _build_basis(centering.apply(model.covariates), has_intercept=False)
    centered = centering.apply(columns)
    return np.asarray(centered - basis @ (basis.T @ centered))


def compute_log_ratio_variance(squares: Floats, totals: Floats, shares: Floats) -> Floats:
    """Return the sandwich variance of the logarithm of a ratio of two standard deviations.

    Args:
        squares: The numerator's sum of squares in each cluster (clusters, k).
        totals: Its sum over the clusters (k,).
        shares: Each cluster's share of the denominator's sum of squares (clusters,).
    """
    terms = sum_squares(squares) / totals**2 - 2 * (shares @ squares) / totals + shares @ shares
    return np.asarray(terms / 4 * len(shares) / (len(shares) - 1))


def sum_squares(columns: Floats) -> Floats:
    """Return each column's sum of squares."""
    return np.asarray(np.einsum("ij,ij->j", columns, columns))


class _Centering:
    """Subtracts the mean of each group of rows, or the overall mean."""

    def __init__(self, groups: Indices | None) -> None:
        self._groups = None if groups is None else build_membership(groups)
        self.group_count = 0 if self._groups is None else len(self._groups[2])
        if self._groups is not None:
            indices = self._groups[1]
            self._first_rows = np.unique(indices, return_index=True)[1][indices]

    def apply(self, columns: Floats) -> Floats:
        """Return centered columns. Subtracting a member first makes a constant exactly zero."""
        shifted = columns - columns[0 if self._groups is None else self._first_rows]
        self.subtract_means(shifted)
        return np.asarray(shifted)

    def subtract_means(self, columns: Floats) -> None:
        if self._groups is None:
            columns -= columns.mean(axis=0)
        else:
            membership, indices, sizes = self._groups
            columns -= ((membership @ columns) / sizes[:, None])[indices]


def _build_basis(centered: Floats, has_intercept: bool) -> Floats:
    """Return orthonormal columns that span the centered covariates and, if set, a constant."""
    deviations = centered.std(axis=0)
    columns = centered[:, deviations > 0] / deviations[deviations > 0]
    columns = np.column_stack([np.ones((len(columns), int(has_intercept))), columns])
    return np.asarray(linalg.orth(columns, _TOLERANCE)) if columns.size else columns


def _apply_leverage_correction(basis: Floats, clusters: Indices) -> Floats:
    """Apply each cluster's (I − H)^−½ (Bell and McCaffrey) to the last column of `basis`."""
    corrected = basis[:, -1].copy()
    row_sizes = np.bincount(clusters)[clusters]
    order = np.lexsort((clusters, row_sizes))
    sizes, starts = np.unique(row_sizes[order], return_index=True)
    for size, indices in zip(sizes, np.split(order, starts[1:]), strict=True):
        rows = indices.reshape(-1, size)  # clusters of one size are decomposed in one call
        if size == 1:
            vectors, singular = np.ones((len(rows), 1, 1)), np.linalg.norm(basis[rows], axis=2)
        else:
            vectors, singular, _ = np.linalg.svd(basis[rows], full_matrices=False)
        coordinates = np.einsum("grd,gr->gd", vectors, corrected[rows])
        eigenvalues = 1 - singular**2
        if np.sum(coordinates[eigenvalues <= _TOLERANCE] ** 2) > _TOLERANCE:
            raise NotEstimableError  # a cluster is fitted exactly, so no residual shows its error
        factors = np.where(eigenvalues > _TOLERANCE, eigenvalues, np.inf) ** -0.5
        corrected[rows] += np.einsum("grd,gd->gr", vectors, coordinates * (factors - 1))
    return corrected


def _estimate_components(
    residual: Floats, sums: Floats, information: Floats, df: int, mean_count: int, is_slope: bool
) -> tuple[Floats, Floats]:
    """Return moment estimates of the error variance and of the random effect's variance.

    `sums` (clusters, k) and `information` (clusters,) are the sums of loading × residual and of
    squared loadings. Intercepts have equal weights; slopes are weighted by their information.
    """
    sums, information = sums[information > 0], information[information > 0]
    effects, count = sums / information[:, None], len(information)
    remainder = np.maximum(residual - np.einsum("gk,gk->k", sums, effects), 0)
    within = remainder / max(df - count, 1)
    weights = information / information.sum() if is_slope else np.full(count, 1 / count)
    effective_count = 1 / (weights @ weights)
    noise = within * (weights @ (1 / information)) * max(count - mean_count, 1) / count
    between = (
        (weights @ effects**2 - noise) * effective_count / max(effective_count - mean_count, 1)
    )
    return within, np.maximum(between, 0)


def _compute_sandwich_df(
    basis: Floats,
    corrected: Floats,
    membership: sparse.csr_array,
    loaded: sparse.csr_array,
    within: Floats,
    between: Floats,
) -> Floats:
    """Return Satterthwaite's tr(G)² / tr(G²), for the covariance G of the sandwich's terms.

    G = within · A + between · B. Each of A and B is a diagonal plus L K Lᵀ for a thin L, so no
    matrix of size clusters × clusters is formed.
    """
    totals, sums = loaded @ corrected, loaded @ basis
    thin = np.hstack([membership @ (basis * corrected[:, None]), totals[:, None] * sums])
    eye, zero = np.eye(basis.shape[1]), np.zeros((basis.shape[1],) * 2)
    kernels = [
        np.block([[-eye, zero], [zero, zero]]),
        np.block([[sums.T @ sums, -eye], [-eye, zero]]),
    ]
    diagonals = np.array([membership @ corrected**2, totals**2])
    low_rank = np.array([np.einsum("gi,gi->g", thin @ kernel, thin) for kernel in kernels])
    reduced = np.array(kernels) @ (thin.T @ thin)
    products = diagonals @ diagonals.T + diagonals @ low_rank.T + low_rank @ diagonals.T
    products += np.einsum("aij,bji->ab", reduced, reduced)  # tr(AA), tr(AB); tr(BA), tr(BB)
    components = np.array([within, between])
    trace = (diagonals + low_rank).sum(axis=1) @ components
    with np.errstate(divide="ignore", invalid="ignore"):
        df = trace**2 / np.einsum("ak,ab,bk->k", components, products, components)
    return np.asarray(np.maximum(df, 1))
