"""The methods paragraph of a comparison."""

from collections.abc import Sequence

import polars as pl

from lexprism.analysis.clusters import count_clusters
from lexprism.analysis.comparing import prose
from lexprism.analysis.comparing.design import ALL_OTHERS, Design
from lexprism.analysis.comparing.findings import RARE_SHARE
from lexprism.scoring.scored_corpus import ScoredCorpus
from lexprism.scoring.scored_metadata import ScorerRecord
from lexprism.views.numbers import sanitize_text

_SETTING_TEMPLATES = {
    "precision": "precision “{}”",
    "background": "background version {}",
    "reference": "adapted to a reference corpus ({})",
    "centroids": "{} centroids per category",
    "vectors": "word vectors from {}",
}


def format_methods(
    scored: ScoredCorpus,
    designs: Sequence[Design],
    table: pl.DataFrame,
    length: pl.DataFrame,
    alpha: float,
) -> str:
    """Return a paragraph that states the scoring, the models, the tests and the correction."""
    text_count = len(set().union(*(design.rows.tolist() for design in designs)))
    sentences = [_format_scoring(record, text_count, len(scored)) for record in scored.records]
    sentences += [*map(_format_model, designs), *dict.fromkeys(map(_format_errors, designs))]
    sentences.append(
        f"Intervals are {prose.format_level(alpha)} confidence intervals. The "
        f"{table['p'].count():,} p-values were corrected together for a false discovery rate of "
        f"{alpha * 100:g}% (Benjamini and Hochberg, 1995)."
    )
    if length["differs"].any():
        sentences.append(
            "Where the outcome was associated with text length, a finding also had to hold with "
            "the logarithm and the reciprocal of the word count as covariates."
        )
    scales = [scored.get_scale(record.categories[0]) for record in scored.records]
    if any(s.presence_threshold is not None and not s.counts_words for s in scales):
        sentences.append(
            f"Where under {RARE_SHARE:.0%} of the texts exceeded a category's threshold or "
            "contained one of its terms, a finding also had to hold for the indicator of that."
        )
    if "corrected_low" in table.columns:
        sentences.append(
            "Corrected effects were estimated from a labelled random sample by prediction-powered "
            "inference (Angelopoulos et al., 2023)."
        )
    return sanitize_text(" ".join(sentences))


def _format_scoring(record: ScorerRecord, text_count: int, row_count: int) -> str:
    total = f" (of {row_count:,} rows)" if text_count < row_count else ""
    categories = prose.format_category_count(len(record.categories))
    if (scorer := record.description) is None:
        return f"The stored scores of {text_count:,} rows{total} on {categories} were used."
    sentence = (
        f"With lexprism {scorer['lexprism']}, {text_count:,} texts{total} were scored on "
        f"{categories} of the lexicon {scorer['lexicon']} by the method “{scorer['method']}”, "
        f"{record.scale.methods_phrase}."
    )
    if scorer.get("model"):
        revision = f", revision {scorer['revision']}" if scorer.get("revision") else ""
        sentence += f" The encoder was {scorer['model']}{revision}."
    settings = [
        template.format(scorer[key])
        for key, template in _SETTING_TEMPLATES.items()
        if scorer.get(key) and (key, scorer[key]) != ("centroids", 1)
    ]
    return f"{sentence} Settings: {'; '.join(settings)}." if settings else sentence


def _format_model(design: Design) -> str:
    names = [f"{c.name} (as classes)" if c.classes else c.name for c in design.covariates]
    names += ["text length (the logarithm of one plus the word count)"] * design.adjust_length
    text = (
        f"Each category's score was regressed on {design.outcome.name} "
        f"({prose.format_outcome_reading(design)})"
    )
    if design.moderator:
        text += f", {design.moderator.name} and their interaction"
    text += " by least squares"
    if design.within:
        text += f", with an intercept for each {design.within.name}"
    if names:
        text += f", adjusting for {prose.join_names(names)}"
    if not design.outcome.classes:
        size = "Pearson" if design.measure == "r" else "partial"
        text += f". Effects are {size} correlations"
    else:
        groups = list(dict.fromkeys(str(contrast.term.group) for contrast in design.contrasts))
        against = design.contrasts[0].term.against
        text += (
            f", setting {'each of ' if groups[1:] else ''}{prose.join_names(groups)} against "
            f"{'all other texts' if against == ALL_OTHERS else against}. Effects are differences "
            "divided by the pooled standard deviation of the scores (Cohen's d)"
        )
    if design.moderator:
        return f"{text}, for the interaction term."
    if design.within:
        text += f". Between effects were estimated from the means of each {design.within.name}"
    return f"{text}."


def _format_errors(design: Design) -> str:
    tests = (
        "Texts were treated as independent. Each effect was tested with classical and with "
        "heteroskedasticity-robust (HC2) standard errors"
    )
    if design.levels:
        cluster_count = count_clusters(design.clusters[design.rows])
        tests = (
            f"Errors were clustered by {design.levels[-1].name} ({cluster_count:,} clusters). Each "
            f"effect was tested with random-{'slope' if design.within else 'intercept'} and with "
            "cluster-robust (CR2) standard errors"
        )
    return (
        f"{tests}, the latter with Satterthwaite degrees of freedom (Bell and McCaffrey, 2002; "
        "Imbens and Kolesár, 2016), and the larger p-value and wider interval were kept."
    )
