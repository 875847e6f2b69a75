"""`compare` on real texts with random outcomes: the share of runs with any finding.

    python benchmarks/compare_shuffles.py --data DIR [--method count|contrast]

The texts are the first 2,000 of DIR/meld/train.csv, scored on Empath (with MiniLM for `contrast`).
"""

import argparse
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy import stats

from lexprism import ScoredCorpus, Scorer, compare, score_corpus
from lexprism.corpus import open_corpus
from lexprism.scoring.batches import ScoreArrays

FRIENDS = ["Chandler", "Joey", "Monica", "Phoebe", "Rachel", "Ross"]


def compute_clustered_p(x: np.ndarray, scores: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Return p as statsmodels' `cov_type="cluster"` with `use_t`, for all columns at once."""
    x, count = x - x.mean(), clusters.max() + 1
    slopes = x @ scores / (x @ x)
    terms = np.zeros((count, scores.shape[1]))
    np.add.at(terms, clusters, x[:, None] * (scores - scores.mean(axis=0) - np.outer(x, slopes)))
    correction = count / (count - 1) * (len(x) - 1) / (len(x) - 2)
    p = 2 * stats.t.sf(abs(slopes) * (x @ x) / np.sqrt(correction * (terms**2).sum(0)), count - 1)
    return p[~np.isnan(p)]


def count_false_findings(scored: ScoredCorpus, repeats: int) -> None:
    """Assign a random outcome to each text or speaker, and count the runs with any finding."""
    frame, rng = scored.corpus.frame.with_row_index(), np.random.default_rng(0)
    common = frame["speaker"].value_counts().sort("count", "speaker")["speaker"][-12:].to_list()
    designs = {  # the rows, the column of clusters, and the share of them in the group
        "Texts, equal groups": (frame, "index", 0.5),
        "Texts, 20 against 1,980": (frame, "index", 0.01),
        "Texts, skewed numbers": (frame, "index", None),
        "6 speakers": (frame.filter(pl.col("speaker").is_in(FRIENDS)), "speaker", 0.5),
        "12 unequal speakers": (frame.filter(pl.col("speaker").is_in(common)), "speaker", 0.5),
        "All speakers, a fifth": (frame, "speaker", 0.2),
    }
    for name, (rows, unit, share) in designs.items():
        clusters = rows[unit].rank("dense").to_numpy().astype(int) - 1
        count, scores = clusters.max() + 1, scored.scores[rows["index"].to_numpy()]
        compare_count = baseline_count = 0
        for _ in range(repeats):
            values = rng.permutation(count) < count * share if share else rng.lognormal(size=count)
            x = values[clusters].astype(float)
            corpus = open_corpus(rows.with_columns(outcome=x))
            cluster = None if unit == "index" else unit
            result = compare(
                replace(scored, corpus=corpus, arrays=ScoreArrays(corpus.word_counts, scores)),
                "outcome",
                cluster=cluster,
                independent=cluster is None,
            )
            compare_count += result.findings.height > 0
            p = compute_clustered_p(x, scores.astype(float), clusters)
            baseline_count += stats.false_discovery_control(p).min() <= 0.05
        print(
            f"{name:25} {count:5} units: "
            f"compare {compare_count / repeats:6.1%}, "
            f"cluster-robust test {baseline_count / repeats:6.1%}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--method", default="count")
    parser.add_argument("--repeats", type=int, default=100)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    corpus = open_corpus(pl.read_csv(arguments.data / "meld" / "train.csv").head(2000))
    scorer = Scorer(model="all-MiniLM-L6-v2", method=arguments.method)
    count_false_findings(score_corpus(corpus, scorer), arguments.repeats)


if __name__ == "__main__":
    main()
