"""Agreement with the human ratings of Lin and Morency (2023): 52 categories, six raters."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Ratings:
    texts: list[str]
    categories: list[str]
    values: np.ndarray  # (sentences, categories, raters)
    sentence_batches: np.ndarray
    category_batches: np.ndarray

    @property
    def means(self):
        return self.values.mean(axis=2)


def load_ratings(data):
    table = pl.read_csv(Path(data) / "ratings" / "ratings.csv")
    table = table.sort("sentence_batch", "sentence_id", "category", "rater")
    sentences = table.unique(["sentence_batch", "sentence_id"], maintain_order=True)
    categories = table.unique("category", maintain_order=True)
    return Ratings(
        sentences["text"].to_list(),
        categories["category"].to_list(),
        table["rating"].to_numpy().reshape(len(sentences), len(categories), -1).astype(float),
        sentences["sentence_batch"].to_numpy(),
        categories["category_batch"].to_numpy(),
    )


def standardize(values, axis, by=None):
    """Less the mean and over the deviation of `by`, or of the values themselves; 0 if constant."""
    by = values if by is None else by
    deviation = by.std(axis=axis, keepdims=True)
    return (values - by.mean(axis=axis, keepdims=True)) / np.where(
        deviation > 1e-9, deviation, np.inf
    )


def correlate(first, second, axis):
    """Pearson's r along an axis. A constant score, as of a category never counted, has r = 0."""
    return (standardize(first, axis) * standardize(second, axis)).mean(axis=axis)


def compute_column_rs(scores, means):
    """r across sentences, for each category on which the mean ratings vary."""
    return np.where(means.std(axis=0) > 0, correlate(scores, means, axis=0), np.nan)


def compute_rating_profiles(means, batches):
    profiles = standardize(means, axis=1)
    for batch in np.unique(batches):
        profiles[batches == batch] = standardize(profiles[batches == batch], axis=0)
    return profiles


def compute_profile_rs(scores, reference_scores, ratings):
    """The paper's measure: for each sentence, r across categories."""
    profiles = standardize(standardize(scores, 1), 0, by=standardize(reference_scores, 1))
    return correlate(
        profiles, compute_rating_profiles(ratings.means, ratings.sentence_batches), axis=1
    )


def score_rated_categories(scorer, texts, ratings):
    columns = [scorer.categories.index(name) for name in ratings.categories]
    return scorer.score_array(texts)[:, columns].astype(float)


def column_r(scorer, data):
    """Column r of a scorer that has psych's categories."""
    ratings = load_ratings(data)
    return float(
        np.nanmean(
            compute_column_rs(score_rated_categories(scorer, ratings.texts, ratings), ratings.means)
        )
    )


def profile_r(scorer, data):
    """Profile r of a scorer that has psych's categories."""
    ratings, reference = load_ratings(data), pl.read_csv(Path(data) / "meld/reference.csv")["text"]
    scores = (
        score_rated_categories(scorer, texts, ratings) for texts in (ratings.texts, reference)
    )
    return float(compute_profile_rs(*scores, ratings).mean())


def compute_rater_agreement(ratings):
    """Profile r and column r of one rater against the other five, averaged over raters."""
    results = []
    for rater in range(ratings.values.shape[2]):
        rater_values, other_means = (
            ratings.values[..., rater],
            np.delete(ratings.values, rater, 2).mean(axis=2),
        )
        profiles = (
            compute_rating_profiles(part, ratings.sentence_batches)
            for part in (rater_values, other_means)
        )
        results.append(
            (
                correlate(*profiles, axis=1).mean(),
                np.nanmean(compute_column_rs(rater_values, other_means)),
            )
        )
    return np.mean(results, axis=0)


def compute_icc(ratings):
    """ICC(2, k): the absolute agreement of the raters' mean, averaged over rating tasks."""
    results = []
    for sentences in np.unique(ratings.sentence_batches):
        for categories in np.unique(ratings.category_batches):
            task = ratings.values[ratings.sentence_batches == sentences]
            task = task[:, ratings.category_batches == categories].reshape(-1, task.shape[2])
            n, k = task.shape
            items, raters = k * task.mean(axis=1).var(ddof=1), n * task.mean(axis=0).var(ddof=1)
            error = (
                (task.size * task.var() - (n - 1) * items - (k - 1) * raters) / (n - 1) / (k - 1)
            )
            results.append((items - error) / (items + (raters - error) / n))
    return float(np.mean(results))
