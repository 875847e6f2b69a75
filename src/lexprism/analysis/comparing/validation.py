"""Correcting the effects for the scores' measurement error, from a labelled sample."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from lexprism.analysis.comparing.design import Contrast, Design
from lexprism.analysis.comparing.findings import get_labels
from lexprism.analysis.comparing.regression import Model, compute_residuals
from lexprism.analysis.constructs.corpus_labels import CorpusLabels
from lexprism.analysis.prediction_powered import estimate_corrected_slope
from lexprism.errors import InputError, emit_warning
from lexprism.scoring.scored_corpus import ScoredCorpus


def add_corrected_effects(
    table: pl.DataFrame,
    scored: ScoredCorpus,
    designs: Sequence[Design],
    labels: Mapping[str, CorpusLabels],
    alpha: float,
) -> pl.DataFrame:
    """Return `table` with the `corrected_` columns, which are null for unlabelled categories.

    A category with too few labels gives a warning, or an error if no category has enough.
    """
    rows, errors = [], []
    for design in designs:
        for contrast in design.contrasts:
            for category in (name for name in labels if name in scored.categories):
                try:
                    values = _correct_effect(scored, design, contrast, category, labels, alpha)
                    rows.append({"category": category, **get_labels(design, contrast), **values})
                except InputError as error:
                    errors.append(f"Cannot correct the effect of {category!r}. {error}")
    if not rows:
        raise InputError(errors[0] if errors else "The validation table labels no scored category.")
    for message in errors:
        emit_warning(message)
    corrected = pl.DataFrame(rows, infer_schema_length=None)
    keys = [name for name in corrected.columns if name in table.columns]
    return table.join(corrected, keys, "left", nulls_equal=True, maintain_order="left")


def _correct_effect(
    scored: ScoredCorpus,
    design: Design,
    contrast: Contrast,
    category: str,
    labels: Mapping[str, CorpusLabels],
    alpha: float,
) -> dict[str, float]:
    scores = scored.get_scores(category)
    rows = contrast.rows[~np.isnan(scores[contrast.rows])]
    if not len(rows):
        raise InputError("It has no scores.")
    model = design.build_model(contrast, rows)
    variables = np.column_stack([model.predictor, model.covariates])
    if model.fixed_effects is not None:
        # Mundlak's cluster means give the within slope, also with one label in each cluster.
        intercepts = Model(model.predictor, variables[:, :0], model.clusters, model.fixed_effects)
        variables = np.hstack([variables, variables - compute_residuals(intercepts, variables)])
    result = estimate_corrected_slope(
        variables[:, 0],
        scores[rows],
        labels[category].values[rows],
        probabilities=labels[category].probabilities[rows],
        covariates=variables[:, 1:],
        clusters=model.clusters,
        confidence=1 - alpha,
    )
    return {
        "corrected_difference" if design.outcome.classes else "corrected_slope": result.estimate,
        "corrected_low": result.low,
        "corrected_high": result.high,
        "corrected_p": result.p,
        "label_count": result.label_count,
    }
